import { Group } from 'twinloop/game';
import { expect, test } from 'vitest';
import { LASTING_LABEL_LIMIT } from '../../../src/game-thread/lines/labels.js';
import { labelWords } from '../../../src/shared/lines/label-records.js';
import { watchWorld } from './watch-world.js';

const ORIGIN = [0, 0, 0];

test('keeps labels for a tick, for seconds or until they are cleared', async () => {
  const { world, labels, traffic, inTick } = watchWorld();
  const texts = () => labels().map(({ text }) => text);
  inTick(() => {
    world.lines.label('tick', ORIGIN);
    world.lines.label('秒', ORIGIN, { lifetime: 0.2 });
    world.lines.label('ever', ORIGIN, { lifetime: Infinity, batch: 'names' });
  });
  world.lines.label('paused', ORIGIN);
  await world.fence();
  expect(texts()).toEqual(['秒', 'ever', 'paused', 'tick']);
  world.step();
  expect(texts()).toEqual(['秒', 'ever']);
  world.step();
  expect(texts()).toEqual(['ever']);
  traffic.bytes = 0;
  world.step(3);
  expect(traffic.bytes).toBe(0);
  world.lines.clear('names');
  world.step();
  expect(texts()).toEqual([]);
});

test('follows a component between ticks, jumps and hides with it, and ends with it', () => {
  const { world, labels, traffic, inTick } = watchWorld();
  const group = world.add(new Group());
  world.lines.label('name', group, { lifetime: Infinity, offset: [10, 0, 0] });
  world.step();
  inTick(() => group.position.setX(1));
  expect(labels()).toEqual([{ text: 'name', previous: 10, current: 11 }]);
  inTick(() => group.teleport([5, 0, 0]));
  expect(labels()).toEqual([{ text: 'name', previous: 15, current: 15 }]);
  traffic.bytes = 0;
  world.step(3);
  expect(traffic.bytes).toBe(0);
  for (const visible of [false, true]) {
    group.visible = visible;
    world.step();
    expect(labels()).toHaveLength(Number(visible));
  }
  inTick(() => world.remove(group));
  expect(labels()).toEqual([]);
  expect(() => world.lines.label('name', group)).toThrow(/in this world/);
});

test('sends no label at a point again when one on a component moves', () => {
  const { world, traffic, inTick } = watchWorld();
  const group = world.add(new Group());
  for (const at of [group, ...Array(100).fill(ORIGIN)]) world.lines.label('name', at, { lifetime: Infinity });
  world.step();
  traffic.bytes = 0;
  inTick(() => group.position.setX(1));
  expect(traffic.bytes).toBe(labelWords(4) * 4);
});

test('reports the limit of lasting labels once', () => {
  const { world } = watchWorld();
  for (let count = 0; count < LASTING_LABEL_LIMIT + 5; count++) world.lines.label('', ORIGIN);
  expect(world.problems.map(({ code }) => code)).toEqual(['LIMIT_REACHED']);
});

test('clears one batch of labels without visiting the others', () => {
  const { world, labels } = watchWorld();
  for (let batch = 0; batch < 100; batch++) world.lines.label(`${batch}`, [0, 0, 0], { batch, lifetime: Infinity });
  let reads = 0;
  for (const label of world.lines.link.dependencies[0].component.lasting[0]) {
    const { batch } = label;
    Object.defineProperty(label, 'batch', { get: () => ++reads && batch });
  }
  for (let batch = 1; batch < 100; batch++) world.lines.clear(batch);
  expect(reads).toBeLessThan(300);
  world.step();
  expect(labels().map(({ text }) => text)).toEqual(['0']);
});
