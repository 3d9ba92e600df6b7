import fc from 'fast-check';
import {
  boxModel,
  button,
  checkbox,
  column,
  createWorld,
  Group,
  OrbitControls,
  Panel,
  RayPointer,
  row,
  StaticMesh,
  scrollView,
  slider,
  text,
  textField,
  widgetInput,
} from 'twinloop/game';
import { expect, test, vi } from 'vitest';

function setUp() {
  const world = createWorld();
  world.resize(400, 400);
  const clicks = [];
  const ui = widgetInput(world);
  const point = (at, buttons = 0, id = 1, kind = 'mouse') =>
    world.sendInput({ type: 'pointer', id, kind, ...at, buttons });
  return {
    world,
    ui,
    clicks,
    point,
    click: (at) => [0, 1, 0].forEach((buttons) => void point(at, buttons)),
    key: (code, more) => [true, false].forEach((down) => void world.sendInput({ type: 'key', code, down, ...more })),
    named: (label, options) => button({ label, grow: 1, onClick: () => clicks.push(label), ...options }),
    async show(children, options = {}) {
      const content = column({}, children);
      const panel = world.add(new Panel({ content, drawSize: [200, 200], width: 2, ...options }));
      await world.fence();
      return panel;
    },
  };
}

const MIDDLE = { x: 200, y: 200 };
const SCENE = { x: 5, y: 5 };

test('clicks for each press and release, with no tick between or after', async () => {
  const { show, named, click, clicks } = setUp();
  await show([named('a')]);
  click(MIDDLE);
  click(MIDDLE);
  expect(clicks).toEqual(['a', 'a']);
});

test('does not click for a press that ends elsewhere, is cancelled, or began elsewhere', async () => {
  const { world, show, named, point, clicks } = setUp();
  await show([named('a')]);
  point(MIDDLE, 1);
  point(SCENE, 0);
  point(SCENE, 1);
  point(MIDDLE, 1);
  point(MIDDLE, 0);
  for (const end of [{ type: 'pointerGone', id: 1 }, { type: 'blur' }]) {
    point(MIDDLE, 1);
    world.sendInput(end);
    point(MIDDLE, 0);
  }
  point(MIDDLE, 2);
  point(MIDDLE, 0);
  expect(clicks).toEqual([]);
});

test('clicks the button that is seen at a point, for any arc and pose', async () => {
  const { world, show, named, clicks, ui } = setUp();
  const buttons = Array.from({ length: 8 }, (_, index) => named(`${index}`, { width: 25, padding: 0 }));
  const panel = await show([row({}, buttons)]);
  const far = 1e6;
  world.camera.position.set(far, 0, 30);
  const between = (min, max) => fc.double({ min, max, noNaN: true });
  fc.assert(
    fc.property(between(-Math.PI, Math.PI), between(-0.1, 0.1), between(-3, 3), fc.nat(7), (arc, yaw, roll, index) => {
      panel.set({ arc }).position.x = far;
      panel.rotation.set(0, yaw, roll);
      ui.click(buttons[index]);
      expect(clicks.splice(0)).toEqual([`${index}`]);
    }),
    { seed: 8, numRuns: 100 },
  );
});

test('gives a press to screen panels first, then to the nearest, and never through a mesh', async () => {
  const { world, show, named, click, clicks } = setUp();
  const near = await show([named('near')]);
  near.position.z = 1;
  await show([named('far')]);
  const over = await show([named('over')], { space: 'screen', anchor: [0.5, 0.5], order: 1 });
  const under = await show([named('under')], { space: 'screen', anchor: [0.5, 0.5] });
  const wall = world.add(new StaticMesh(boxModel()));
  wall.position.z = 2;
  const steps = [
    () => {},
    () => world.remove(over),
    () => under.set({ interactive: false }),
    () => (wall.position.z = -2),
    () => (near.visible = false),
  ];
  const heard = steps.map((step) => {
    step();
    click(MIDDLE);
    return clicks.pop();
  });
  expect(heard).toEqual(['over', 'under', undefined, 'near', 'far']);
});

test('keeps a press on a panel from the game and the orbit controls, but not one through a clear part', async () => {
  const { world, ui, show, named, point } = setUp();
  const go = named('go', { grow: 0 });
  const panel = await show([go]);
  world.add(new OrbitControls({ damping: 0 }));
  const drag = (from) => {
    point(from, 1);
    point(SCENE, 1);
    world.step();
    const { pointer } = world.input;
    const seen = [pointer.panel, pointer.pressed('left'), world.camera.position.z < 4.9];
    point(SCENE, 0);
    world.step();
    return seen;
  };
  expect(drag(ui.locate(go))).toEqual([panel, false, false]);
  expect(drag(MIDDLE)).toEqual([undefined, true, true]);
});

test('notices a panel that moves under a still pointer', async () => {
  const { world, show, named, point } = setUp();
  const panel = await show([named('a')]);
  point(MIDDLE);
  world.step();
  expect(world.input.pointer.panel).toBe(panel);
  panel.position.x = 9;
  world.step(2);
  expect(world.input.pointer.panel).toBeUndefined();
});

test('gives each finger and ray a capture of its own', async () => {
  const { world, ui, show, point } = setUp();
  const sliders = [0, 1, 2].map(() => slider({ min: 0, max: 10, step: 1, value: 5, grow: 1 }));
  await show(sliders);
  const hand = world.add(new Group());
  const ray = new RayPointer();
  hand.add(ray).position.z = 2;
  ray.pressed = true;
  point(ui.locate(sliders[0]), 1, 1, 'touch');
  point(ui.locate(sliders[2]), 1, 2, 'touch');
  point({ x: 0, y: 399 }, 1, 1, 'touch');
  point({ x: 399, y: 0 }, 1, 2, 'touch');
  hand.position.set(0.4, 5, 2);
  world.step();
  expect(sliders.map(({ value }) => value)).toEqual([0, 7, 10]);
});

test('points from the middle of the screen, within reach and past what holds the ray', async () => {
  const { world, show, named, clicks } = setUp();
  const go = named('go');
  const panel = await show([go]);
  const gun = world.add(new StaticMesh(boxModel()));
  gun.position.z = 1;
  const [gaze, plain] = [new RayPointer({ reach: 4, blockedBy: (mesh) => mesh !== gun }), new RayPointer()];
  world.camera.add(gaze, plain);
  gaze.click();
  plain.click();
  expect(clicks).toEqual([]);
  world.camera.position.z = 3;
  world.step();
  expect([gaze.panel, gaze.widget, plain.panel]).toEqual([panel, go, undefined]);
  expect(gaze.point.length()).toBeCloseTo(0);
  gaze.click();
  expect(clicks).toEqual(['go']);
});

test('scrolls a list by the wheel or by a drag that began on a button, and leaves other wheels to the game', async () => {
  const { world, show, named, point, clicks } = setUp();
  const items = ['a', 'b', 'c', 'd'].map((label) => named(label, { height: 150, shrink: 0 }));
  await show([scrollView({ height: 200 }, items)]);
  const wheel = (at) => {
    point(at);
    world.sendInput({ type: 'wheel', x: 0, y: 30 });
    world.step();
    return [items[0].bounds.y, world.input.wheel.y];
  };
  expect(wheel(SCENE)).toEqual([0, 30]);
  expect(wheel(MIDDLE)).toEqual([-30, 0]);
  point(MIDDLE, 1, 2, 'touch');
  point({ x: 200, y: 150 }, 1, 2, 'touch');
  point({ x: 200, y: 150 }, 0, 2, 'touch');
  expect(items[0].bounds.y).toBeLessThan(-60);
  expect(clicks).toEqual([]);
});

test('tabs across panels, past what is disabled or hidden, and keeps only the keys that a widget takes', async () => {
  const { world, ui, show, named, key, clicks } = setUp();
  const [first, box] = [named('first'), checkbox({ label: 'box' })];
  await show([first, named('off', { disabled: true }), named('hidden', { visible: false })]);
  const panel = await show([box]);
  ui.focusNext();
  key('Enter');
  key('Tab');
  key('Space');
  key('KeyW');
  world.step();
  expect([clicks, box.checked, ui.focused]).toEqual([['first'], true, box]);
  expect(['Enter', 'Tab', 'Space', 'KeyW'].filter((code) => world.input.keys.pressed(code))).toEqual(['KeyW']);
  key('Tab', { shift: true });
  expect(ui.focused).toBe(first);
  ui.focusPrevious();
  panel.visible = false;
  expect(ui.focused).toBeUndefined();
});

test('leaves Space to the game after a click on a button', async () => {
  const { world, show, named, click, key, clicks } = setUp();
  await show([named('a')]);
  click(MIDDLE);
  key('Space');
  world.step();
  expect([clicks, world.input.keys.pressed('Space')]).toEqual([['a'], true]);
});

test('types and deletes whole characters from code', async () => {
  const { ui, show } = setUp();
  const submitted = [];
  const field = textField({ maxLength: 12, onSubmit: (value) => submitted.push(value) });
  await show([field]);
  expect(ui.type('lost')).toBe(false);
  ui.click(field);
  ui.type('你好👩‍🚀');
  ui.type('far too long');
  ui.backspace();
  expect(ui.pressKey('Enter')).toBe(true);
  expect(submitted).toEqual(['你好']);
});

test('lets a field that was focused on a hidden panel take keys only once it is shown', async () => {
  const { world, ui, show, key } = setUp();
  const field = textField();
  const panel = await show([field]);
  panel.visible = false;
  field.focus();
  const reachesGame = () => {
    key('KeyW');
    world.step();
    return world.input.keys.pressed('KeyW');
  };
  expect(reachesGame()).toBe(true);
  panel.visible = true;
  expect([reachesGame(), ui.focused]).toEqual([false, field]);
});

test('frees a slider for the next finger after its handler has thrown', async () => {
  const { show, point } = setUp();
  const onChange = vi.fn().mockImplementationOnce(() => JSON.parse('?'));
  const volume = slider({ value: 0, grow: 1, onChange });
  await show([volume]);
  expect(() => point(MIDDLE, 1, 1, 'touch')).toThrow(SyntaxError);
  point(MIDDLE, 0, 1, 'touch');
  point({ x: 280, y: 200 }, 1, 2, 'touch');
  expect(volume.value).toBeGreaterThan(0.9);
});

test('survives a click that removes the last panel, and leaves nothing behind', async () => {
  const { world, show, click, point } = setUp();
  const panel = await show([button({ label: 'Close', grow: 1, onClick: () => world.remove(panel) })]);
  click(MIDDLE);
  point(MIDDLE, 1);
  world.step();
  expect(world.input.pointer.pressed('left')).toBe(true);
  expect(world.input.filter).not.toHaveProperty('panels');
});

test('tells the page only what changed, and nothing for a label until the user acts', async () => {
  const { world, show, named, click } = setUp();
  const updates = [];
  world.input.request = ({ update }) => updates.push(update);
  const [score, volume] = [text('0'), slider({ name: 'Volume', value: 0 })];
  await show([score, volume, named('a')]);
  updates.length = 0;
  score.text = '1';
  world.step(3);
  expect(updates).toEqual([]);
  volume.value = 1;
  world.step(3);
  expect(updates.splice(0)).toMatchObject([{ widgets: [{ name: 'Volume', value: 1 }] }]);
  click(MIDDLE);
  expect(updates.flatMap(({ widgets = [] }) => widgets)).toMatchObject([{ role: 'text', name: '1' }]);
});

test('refuses bad input by name', async () => {
  const { world, ui } = setUp();
  expect(() => new RayPointer({ range: 1 })).toThrow(/no option "range"/);
  expect(() => new RayPointer({ reach: 0 })).toThrow(/INVALID_ARGUMENT: reach/);
  expect(() => new RayPointer().click()).toThrow(/INVALID_STATE/);
  expect(() => world.add(new RayPointer()).scroll(0, NaN)).toThrow(/INVALID_ARGUMENT: y/);
  expect(() => ui.click(button({ label: 'loose' }))).toThrow(/INVALID_STATE.*no panel/);
  expect(() => ui.type(1)).toThrow(/INVALID_ARGUMENT/);
  expect(() => widgetInput({})).toThrow(/INVALID_ARGUMENT/);
});
