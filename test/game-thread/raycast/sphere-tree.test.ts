import { Ray, Sphere, Vector3 } from 'three';
import { boxModel, createWorld, InstanceBatch, StaticMesh } from 'twinloop/game';
import { afterEach, expect, test, vi } from 'vitest';
import { RayQuery } from '../../../src/game-thread/raycast/ray-query.js';
import { NO_SPHERE, SphereTree } from '../../../src/game-thread/raycast/sphere-tree.js';
import { createRandom } from '../../../src/game-thread/values/random.js';

afterEach(() => vi.restoreAllMocks());

test('visits the spheres that brute force finds, as they come, move and go (seed 1)', () => {
  const random = createRandom(1);
  const point = () => new Vector3(Math.round(random() * 30), random() * 30, random() * 30);
  const [tree, spheres] = [new SphereTree(), []];
  const place = (slot) => {
    spheres[slot] = new Sphere(point(), random() < 0.1 ? NO_SPHERE : random() * 2);
    tree.set(slot, ...spheres[slot].center, spheres[slot].radius);
  };
  let found = 0;
  for (let round = 0; round < 1500; round++) {
    const change = round % 300 === 0 ? random() * 1500 - spheres.length : random() * 20 - 10;
    const count = Math.max(Math.round(spheres.length + change), 1);
    tree.resize(count);
    while (spheres.length < count) place(spheres.length);
    spheres.length = count;
    place(Math.floor(random() * count));
    const ray = new Ray(point(), round % 3 ? point().subScalar(15).normalize() : new Vector3(0, 0, -1));
    const visited = [];
    tree.raycast(new RayQuery(ray, {}, true), ray, (slot) => visited.push(slot));
    const reached = [...spheres.keys()].filter(
      (slot) => spheres[slot].radius >= 0 && ray.intersectsSphere(spheres[slot]),
    );
    expect(visited.sort()).toEqual(reached.sort());
    found += reached.length;
  }
  expect(found).toBeGreaterThan(1000);
});

test.each(['instances', 'meshes'])('looks at few of 10,000 scattered %s for a ray, while one moves', (kind) => {
  const [world, random, model] = [createWorld(), createRandom(2), boxModel()];
  const places = Array.from({ length: 10_000 }, () => [random() * 500, random() * 500, random() * 500]);
  let move;
  if (kind === 'instances') {
    const batch = world.add(new InstanceBatch(model, { capacity: places.length }));
    batch.addInstances({ positions: places.flat() });
    move = (z) => batch.write({ ids: [0], positions: [250, 250, z] });
  } else {
    const [first] = places.map((place) => world.add(new StaticMesh(model)).teleport(place));
    move = (z) => first.position.set(250, 250, z);
  }
  const cast = (z) => {
    move(z);
    world.step();
    return world.raycastAll({ origin: [250, 250, 600], direction: [0, 0, -1] })[0].distance;
  };
  for (let ray = 0; ray < 5; ray++) cast(501);
  const [scan, set] = ['scan', 'set'].map((method) => vi.spyOn(SphereTree.prototype, method));
  expect(cast(510)).toBeCloseTo(89.5);
  expect(scan.mock.calls.reduce((sum, [first, end]) => sum + end - first, set.mock.calls.length)).toBeLessThan(1000);
});

test('hits an instance on its way to a sample, and in a batch that is pressed flat', () => {
  const world = createWorld();
  const batch = world.add(new InstanceBatch(boxModel(), { delay: 0.5 }));
  batch.addInstances({ positions: [0, 3, 0] });
  batch.scale.y = 0;
  world.step(40);
  batch.write({ positions: [100, 3, 0] });
  for (let tick = 0; tick < 40; tick++) {
    const [x] = batch.getInstance(0).position;
    expect(world.raycast({ origin: [x, 5, 0.1], direction: [0, -1, 0] })?.distance).toBeCloseTo(5);
    world.step();
  }
  expect(batch.getInstance(0).position[0]).toBe(100);
});
