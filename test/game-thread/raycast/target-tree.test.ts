import { boxModel, createWorld, Group, InstanceBatch } from 'twinloop/game';
import { expect, test } from 'vitest';

const down = (x) => ({ origin: [x, 10, 0], direction: [0, -1, 0] });

test('a ray visits only the still batches that are near it', () => {
  const world = createWorld();
  const model = boxModel();
  const batches = Array.from({ length: 50 }, (_, index) => {
    const batch = world.add(new InstanceBatch(model, { capacity: 1 }));
    batch.addInstances({ positions: new Float32Array([index * 5, 0, 0]) });
    return batch;
  });
  world.raycast(down(0));
  const visited = [];
  expect(world.raycast(down(35), { filter: (batch) => visited.push(batch) > 0 }).component).toBe(batches[7]);
  expect(visited).toEqual([batches[7]]);
});

test('a batch that rays have found still is hit wherever it, or an instance, goes next', () => {
  const world = createWorld();
  const batch = new InstanceBatch(boxModel(), { capacity: 2, delay: 0.1 });
  const parent = world.add(new Group().add(batch));
  const positions = (x) => new Float32Array([x, 0, 0]);
  const expectHits = (x, count = 1) => {
    for (let ray = 0; ray < 3; ray++) expect(world.raycastAll(down(x)), `at ${x}`).toHaveLength(count);
  };
  expectHits(0, 0);
  batch.addInstances({ positions: positions(0) });
  expectHits(0);
  for (const x of [10, 20]) {
    parent.position.x = x;
    expectHits(x);
  }
  world.step(30);
  batch.write({ positions: positions(30) });
  expectHits(20);
  world.step(30);
  expectHits(50);
  batch.addInstances({ positions: positions(-100) });
  world.step(30);
  expectHits(-80);
  world.remove(parent);
  expectHits(50, 0);
  world.add(parent);
  expectHits(50);
});
