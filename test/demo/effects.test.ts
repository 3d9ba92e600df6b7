import { attractor, colorOverLife, createWorld, emitter, lifetime, range, sprites } from 'twinloop/game';
import { expect, test } from 'vitest';
import game from '../../demo/effects/game.js';
import { outlineOf, withEdit } from '../../demo/effects/outline.js';
import { PRESETS } from '../../demo/effects/presets/index.js';

test.each(Object.keys(PRESETS))('runs every emitter of %s with room for all its births', async (name) => {
  const world = createWorld();
  const inspector = await game.setUp(world);
  inspector.show(name);
  world.step(600);
  expect(inspector.counts().filter(({ count, dropped }) => count === 0 || dropped > 0)).toEqual([]);
  expect(world.problems).toEqual([]);
});

test('changes through each kind of control that value and no other', () => {
  const sample = emitter({
    capacity: 1,
    init: [lifetime(range(1, 2))],
    update: [
      colorOverLife([
        [0, [4, 0, 0]],
        [0.2, 'blue'],
      ]),
      attractor(),
    ],
    render: [sprites()],
  });
  const edit = (stage, index, path, input) =>
    withEdit(sample, { stage, index }, path, input).settings[stage][index].settings;
  expect(edit('init', 0, ['value', 1], 5).value.keys).toEqual([1, 5]);
  expect(edit('update', 0, ['factor', 0], { r: 0, g: 1, b: 0, a: 0.5 }).factor.keys).toEqual([
    [0, expect.closeTo(4), 0, 0.5],
    'blue',
  ]);
  expect(edit('update', 1, ['center'], { x: 1, y: 2, z: 3 }).center).toEqual([1, 2, 3]);
  expect(edit('update', 1, ['radius'], '3').radius).toBe(3);
  expect(edit('render', 0, ['facing'], 1)).toEqual({ ...sprites().settings, facing: 'velocity' });
  expect(edit('render', 0, ['softness'], '').softness).toBeUndefined();
  const [, colors] = outlineOf(sample).modules;
  expect(colors.controls.map(({ value }) => value.r)).toEqual([expect.closeTo(1), 0]);
});

test('keeps the running effect when an edit is refused', async () => {
  const world = createWorld();
  const inspector = await game.setUp(world);
  inspector.show('fire');
  world.step();
  const before = inspector.counts();
  expect(() => inspector.edit(0, { stage: 'init', index: 0 }, ['value', 1], -1)).toThrow(/"value" of lifetime/);
  expect(inspector.counts()).toEqual(before);
});
