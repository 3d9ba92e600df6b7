import fc from 'fast-check';
import { button, createWorld, Panel, widgetInput } from 'twinloop/game';
import { expect, test } from 'vitest';

const key = (code, down) => ({ type: 'key', code, down });
const tap = (code) => [key(code, true), key(code, false)];
const pointer = (kind, buttons, x = 0) => ({ type: 'pointer', id: 1, kind, x, y: 5, buttons });
const gamepad = (...buttons) => ({ type: 'gamepad', index: 0, id: 'pad', buttons, axes: [] });
const stateOf = (buttons, name) => ['pressed', 'held', 'released'].filter((state) => buttons[state](name)).join(' ');

function setUp() {
  const world = createWorld();
  const send = (...events) => {
    for (const event of events) world.sendInput(event);
  };
  return { world, input: world.input, send };
}

test('pauses and resumes on one key, which does not pause it again', () => {
  const { world, input, send } = setUp();
  const changes = [];
  world.onTick(() => input.keys.pressed('KeyP') && world.pause());
  world.onPausedInput(() => input.keys.pressed('KeyP') && world.resume());
  world.onPauseChange((paused) => changes.push(paused));
  send(key('KeyP', true));
  world.step(10);
  send(key('KeyP', false), ...tap('KeyA'));
  expect([world.tick, world.paused]).toEqual([1, true]);
  send(...tap('KeyP'));
  world.step(10);
  world.resume();
  expect([world.tick, changes]).toEqual([11, [true, false]]);
});

test.for([false, true])('drops the clicks, moves and scrolling of a pause (heard: %s)', (heard) => {
  const { world, input, send } = setUp();
  if (heard) world.onPausedInput(() => {});
  world.pause();
  send(pointer('mouse', 1), pointer('mouse', 0, 40), { type: 'wheel', x: 0, y: 9 }, gamepad(1), gamepad(0));
  world.resume();
  world.step();
  expect([stateOf(input.pointer, 'left'), stateOf(input.gamepads[0], 'south'), input.wheel.y]).toEqual(['', '', 0]);
  expect(input.pointer).toMatchObject({ x: 40, dx: 0, dragX: 0 });
});

test.for([false, true])('shows the release of a finger and a gamepad that left in a pause (heard: %s)', (heard) => {
  const { world, input, send } = setUp();
  if (heard) world.onPausedInput(() => {});
  send(pointer('touch', 1), gamepad(1));
  world.step();
  world.pause();
  send({ type: 'pointerGone', id: 1 }, { type: 'gamepadGone', index: 0 }, ...tap('KeyA'));
  world.resume();
  world.step();
  expect([stateOf(input.pointer, 'left'), stateOf(input.gamepads[0], 'south')]).toEqual(['released', 'released']);
  world.step();
  expect([input.pointers, input.gamepads]).toEqual([[], []]);
});

test('gives each press to one reader at most, and ticks every release, through any mix of pauses and steps', () => {
  const actions = fc.array(fc.constantFrom('toggle', 'toggle', 'pause', 'resume', 'step'), {
    maxLength: 40,
    size: 'max',
  });
  const { world, input, send } = setUp();
  const property = fc.property(fc.boolean(), actions, (listens, script) => {
    world.resume();
    send(key('KeyW', false));
    world.step();
    let heard = 0;
    const stop = listens ? world.onPausedInput(() => (heard += input.keys.presses('KeyW'))) : () => {};
    const plain = { paused: false, down: false, wasDown: false, presses: 0, releases: 0, heard: 0 };
    for (const action of script) {
      if (action === 'toggle') {
        plain.down = !plain.down;
        if (plain.paused && listens) plain.heard += Number(plain.down);
        else plain[plain.down ? 'presses' : 'releases']++;
        send(key('KeyW', plain.down));
      } else if (action === 'step') {
        world.step();
        expect([input.keys.presses('KeyW'), input.keys.held('KeyW'), input.keys.released('KeyW')]).toEqual([
          plain.presses,
          plain.down,
          plain.releases > 0 || (plain.wasDown && !plain.down),
        ]);
        Object.assign(plain, { wasDown: plain.down, presses: 0, releases: 0 });
      } else {
        const paused = action === 'pause';
        if (paused !== plain.paused) Object.assign(plain, { paused, presses: 0, releases: 0 });
        world[action]();
      }
    }
    stop();
    expect(heard).toBe(plain.heard);
  });
  fc.assert(property, { seed: 5, numRuns: 200 });
});

test('steps from a key once every callback has heard it', () => {
  const { world, input, send } = setUp();
  const log = [];
  world.onTick(() => log.push(`tick ${stateOf(input.keys, 'Period')}`));
  world.onPausedInput(() => input.keys.pressed('Period') && world.step(2));
  world.onPausedInput(() => log.push(`paused ${stateOf(input.keys, 'Period')}`));
  world.pause();
  send(key('Period', true));
  expect([log, world.paused]).toEqual([['paused pressed held', 'tick held', 'tick held'], true]);
});

test('works a menu by gamepad, and by a mouse that is unlocked during the pause', async () => {
  const { world, input, send } = setUp();
  world.resize(400, 300);
  const resume = button({ label: 'Resume', onClick: () => world.resume() });
  world.add(new Panel({ space: 'screen', content: resume }));
  await world.fence();
  const ui = widgetInput(world);
  world.onPausedInput(() => {
    if (input.gamepads[0]?.pressed('east')) ui.focusNext();
    if (input.gamepads[0]?.pressed('south')) ui.pressKey('Enter');
  });
  send({ type: 'pointerLock', locked: true });
  world.step();
  world.pause();
  send({ type: 'pointerLock', locked: false });
  for (const buttons of [1, 0]) send({ ...pointer('mouse', buttons), ...ui.locate(resume) });
  expect(world.paused).toBe(false);

  world.pause();
  send(gamepad(0, 1), gamepad(1, 0));
  expect(world.paused).toBe(false);
  world.step();
  expect(stateOf(input.gamepads[0], 'south')).toBe('held');
});

test('keeps the input of a tick that a throw has cut short', () => {
  const { world, input, send } = setUp();
  const log = [];
  const stop = world.onTick(() => {
    stop();
    world.pause();
    throw new Error('boom');
  });
  world.onTick(() => log.push(stateOf(input.keys, 'KeyW')));
  world.onPausedInput(() => log.push('paused'));
  send(key('KeyW', true));
  expect(() => world.step()).toThrow('boom');
  send(key('KeyW', false));
  world.step();
  expect(log).toEqual(['pressed held']);
});

test('calls every listener though one throws, and refuses bad arguments', () => {
  const { world } = setUp();
  const changes = [];
  world.onPauseChange(() => JSON.parse('{'));
  world.onPauseChange((paused) => changes.push(paused));
  expect(() => world.pause()).toThrow(SyntaxError);
  expect([world.paused, changes]).toEqual([true, [true]]);
  for (const scale of [-1, NaN, '2']) expect(() => (world.timeScale = scale)).toThrow(/INVALID_ARGUMENT: timeScale/);
  expect(world.timeScale).toBe(1);
  for (const name of ['onPauseChange', 'onPausedInput']) expect(() => world[name]()).toThrow(/must be a function/);
});
