import { createWorld } from 'twinloop/game';
import { expect, test } from 'vitest';

function setUp() {
  const world = createWorld();
  const tick = (...events) => {
    for (const event of events) world.sendInput(event);
    world.step();
  };
  return { world, input: world.input, tick };
}

const key = (down) => ({ type: 'key', code: 'KeyW', down });
const pointer = (x, buttons, id = 1) => ({ type: 'pointer', id, kind: 'mouse', x, y: 5, buttons });
const gamepad = (buttons, axes = []) => ({ type: 'gamepad', index: 2, id: 'pad', buttons, axes });
const stateOf = (buttons, name) => ['pressed', 'held', 'released'].filter((state) => buttons[state](name)).join(' ');

test.each([
  ['key', key, (input) => stateOf(input.keys, 'KeyW')],
  ['pointer button', (down) => pointer(0, down ? 2 : 0), (input) => stateOf(input.pointer, 'right')],
  ['gamepad button', (down) => gamepad([0, Number(down)]), (input) => stateOf(input.gamepads[0], 'east')],
])('gives a %s as pressed, held and released by the tick', (_name, event, read) => {
  const { input, tick } = setUp();
  const script = [
    [[event(true)], 'pressed held'],
    [[event(true)], 'held'],
    [[], 'held'],
    [[event(false)], 'released'],
    [[], ''],
    [[event(true), event(false)], 'pressed released'],
    [[event(true)], 'pressed held'],
    [[{ type: 'blur' }], 'released'],
    [[event(false)], ''],
  ];
  for (const [events, expected] of script) {
    tick(...events);
    expect(read(input)).toBe(expected);
  }
});

test.each([
  ['key', key, (input) => input.keys.presses('KeyW')],
  ['pointer button', (down) => pointer(0, Number(down)), (input) => input.pointer.presses('left')],
  ['gamepad button', (down) => gamepad([Number(down)]), (input) => input.gamepads[0].presses('south')],
])('counts each press of a %s within one tick', (_name, event, read) => {
  const { input, tick } = setUp();
  const counts = [[true, false, true, true], [], [false, true], [false]].map((downs) => {
    tick(...downs.map(event));
    return read(input);
  });
  expect(counts).toEqual([2, 0, 1, 0]);
});

test('shows nothing but the pointer lock until the next tick', () => {
  const { world, input } = setUp();
  for (const event of [key(true), pointer(1, 1), { type: 'pointerLock', locked: true }]) world.sendInput(event);
  expect([input.keys.held('KeyW'), input.pointer, input.pointerLocked]).toEqual([false, undefined, true]);
  world.step();
  expect([input.keys.held('KeyW'), input.pointer.x, input.pointerLocked]).toEqual([true, 1, true]);
});

test('adds up the wheel and the moves of one tick, and tells a drag from a hover', () => {
  const { input, tick } = setUp();
  const wheel = { type: 'wheel', x: 1, y: 30 };
  tick(pointer(10, 0), pointer(30, 1), pointer(35, 1), pointer(36, 0), pointer(50, 0), wheel, wheel);
  expect(input.pointer).toMatchObject({ x: 50, dx: 40, dragX: 6 });
  expect(input.wheel).toEqual({ x: 2, y: 60 });
  tick({ ...pointer(50, 0), dx: -7, dy: 2 });
  expect(input.pointer).toMatchObject({ x: 50, dx: -7, dy: 2, dragX: 0 });
  expect(input.wheel).toEqual({ x: 0, y: 0 });
});

test('lists a device that has gone for one more tick, which sees its release', () => {
  const { input, tick } = setUp();
  tick(pointer(0, 1), gamepad([1], [1, 0]));
  tick({ type: 'pointerGone', id: 1 }, { type: 'gamepadGone', index: 2 });
  expect([stateOf(input.pointer, 'left'), stateOf(input.gamepads[0], 0)]).toEqual(['released', 'released']);
  expect(input.gamepads[0].leftStick.x).toBe(0);
  tick();
  expect([input.pointers, input.gamepads]).toEqual([[], []]);
});

test('keeps a bounded number of the touches that end while no tick runs', () => {
  const { input, tick } = setUp();
  const taps = Array.from({ length: 1000 }, (_, id) => [pointer(0, 1, id), { type: 'pointerGone', id }]);
  tick(pointer(0, 1, -1), ...taps.flat());
  expect(input.pointers.length).toBeLessThanOrEqual(64);
  expect([input.pointers[0].id, input.pointers.at(-1).id]).toEqual([-1, 999]);
});

test('gives sticks a round dead zone, and triggers their depth', () => {
  const { input, tick } = setUp();
  tick(gamepad([0, 0, 0, 0, 0, 0, 0.1, 0.6], [0.1, -0.1, 1, 1]));
  const [pad] = input.gamepads;
  expect(pad).toMatchObject({ index: 2, id: 'pad', leftStick: { x: 0, y: 0 }, axes: [0.1, -0.1, 1, 1] });
  expect(pad.rightStick.x).toBeCloseTo(Math.SQRT1_2);
  expect([pad.value('leftTrigger'), pad.held('leftTrigger'), pad.held('rightTrigger')]).toEqual([0.1, false, true]);
});

test('refuses an event of an unknown type', () => {
  expect(() => createWorld().sendInput({ type: 'keydown' })).toThrow(/INVALID_ARGUMENT.*"keydown"/);
});

test.each([
  ['key', (input) => input.keys, ['w', 'W', 'keyW', 'Keyw', 'Shift', 'Up', ' ', '1', 'Esc', 'F0', 'NumpadPlus', 87]],
  ["pointer's button", (input) => input.pointer, ['Left', 'primary', 0]],
  ["gamepad's button", (input) => input.gamepads[0], ['A', 'South', 'dpadUp', '0', -1, 0.5]],
])('refuses a misspelt %s by name', (kind, buttonsOf, names) => {
  const { input, tick } = setUp();
  tick(pointer(0, 1), gamepad([1]));
  const buttons = buttonsOf(input);
  for (const name of [...names, undefined]) {
    for (const method of ['held', 'pressed', 'released', 'value'].filter((method) => method in buttons)) {
      expect(() => buttons[method](name)).toThrow(new RegExp(`a ${kind} must be .*, but is ${JSON.stringify(name)}`));
    }
  }
});

test('knows the code of every kind of key', () => {
  const { input, tick } = setUp();
  const codes = 'KeyZ Digit0 F24 MetaLeft BracketRight Backquote NumpadParenLeft IntlYen Lang2 MediaPlayPause Copy';
  for (const code of [...codes.split(' '), 'Unidentified', '']) {
    expect(input.keys.held(code)).toBe(false);
    tick({ type: 'key', code, down: true });
    expect(input.keys.held(code)).toBe(true);
  }
});

test('keeps a dead zone when a new one is refused', () => {
  const { input, tick } = setUp();
  tick(gamepad([], [1, 0]));
  const [pad] = input.gamepads;
  expect(() => Object.assign(pad, { deadZone: 15 })).toThrow('deadZone must be');
  tick(gamepad([], [0.1, 0]));
  expect([pad.deadZone, pad.leftStick.x]).toEqual([0.15, 0]);
});
