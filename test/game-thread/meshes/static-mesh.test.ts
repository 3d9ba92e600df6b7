import { boxModel, createWorld, defineMaterial, Group, lodModel, StaticMesh } from 'twinloop/game';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MeshBatch, TICKS_TO_REST } from '../../../src/game-thread/meshes/mesh-batch.js';

const model = boxModel();

test('shares a batch among meshes of equal style, whatever their colours', () => {
  const world = createWorld();
  const material = defineMaterial({});
  const added = (options) => {
    world.step();
    const before = world.stats().components;
    world.add(new StaticMesh(model, options));
    world.step();
    return world.stats().components - before;
  };
  added({});
  added({ material });
  expect([{ color: 'red' }, { material }, { material: model.materials[0] }, { castShadow: false }].map(added)).toEqual([
    1, 1, 1, 2,
  ]);
});

test('publishes nothing once its meshes have come to rest', () => {
  const world = createWorld();
  const mesh = world.add(new StaticMesh(model));
  const publish = vi.spyOn(MeshBatch.prototype, 'publish');
  onTestFinished(() => publish.mockRestore());
  world.step();
  mesh.position.x = 1;
  world.step(TICKS_TO_REST * 5);
  expect(publish).toHaveBeenCalledTimes(3);
});

test('is hit by a ray where it is now, also between ticks, unless it is hidden or removed', () => {
  const world = createWorld();
  const cast = (x) => world.raycast({ origin: [x, 0, 10], direction: [0, 0, -1] })?.component;
  const [first, second] = [new StaticMesh(model), new StaticMesh(model)];
  const group = world.add(new Group().add(first, second));
  second.position.x = 3;
  expect(cast(0)).toBe(first);
  expect(cast(3)).toBe(second);
  world.step();
  group.position.x = 3;
  expect(cast(0)).toBeUndefined();
  expect(cast(3)).toBe(first);
  first.visible = false;
  expect(cast(3)).toBeUndefined();
  expect(cast(6)).toBe(second);
  world.remove(second);
  expect(cast(6)).toBeUndefined();
});

test('replaces one material by name or index, or all, and brings back the model’s own', () => {
  const [bark, leaf, gold] = ['bark', 'leaf', 'gold'].map((name) => defineMaterial({ name }));
  const tree = lodModel([
    { model: boxModel({ material: bark }), screenSize: 0.5 },
    { model: boxModel({ material: leaf }) },
  ]);
  const mesh = createWorld().add(new StaticMesh(tree));
  const names = () => mesh.materials.map(({ name }) => name).join();
  mesh.setMaterial('leaf', gold);
  expect(names()).toBe('bark,gold');
  mesh.material = leaf;
  mesh.setMaterial(0, undefined);
  expect(names()).toBe('bark,leaf');
  expect(() => mesh.setMaterial('root', gold)).toThrow('one of "bark", "leaf"');
});

test.for([
  ['model', () => new StaticMesh('crate.glb')],
  ['no option "colour"', () => new StaticMesh(model, { colour: 'red' })],
  ['color', () => new StaticMesh(model, { color: 'reddish' })],
  ['material', () => new StaticMesh(model, { material: {} })],
  ['castShadow', () => Object.assign(new StaticMesh(model), { castShadow: 1 })],
])('refuses a bad argument, naming %s', ([message, call]) => {
  expect(call).toThrow(
    expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringContaining(message) }),
  );
});

test('gives back its heap memory and its batch with the last mesh', () => {
  const world = createWorld();
  const addAndRemove = (count) => {
    const meshes = Array.from({ length: count }, () =>
      world.add(new StaticMesh(boxModel(), { material: defineMaterial({}) })),
    );
    world.step();
    for (const mesh of meshes) mesh.position.x = 1;
    world.step();
    for (const mesh of meshes) world.remove(mesh);
    world.step(2);
    const { heapUsedBytes, components } = world.stats();
    return { heapUsedBytes, components };
  };
  const before = addAndRemove(1);
  expect(addAndRemove(10)).toEqual(before);
});

test("takes each mesh's random from the world's seed, and keeps them apart as floats while levels reload", () => {
  const seedsAfter = (loads, seed, ticksBetween) => {
    const world = createWorld({ seed });
    let meshes = [];
    for (let load = 0; load < loads; load++) {
      for (const mesh of meshes) world.remove(mesh);
      world.step(ticksBetween);
      meshes = Array.from({ length: 16 }, () => world.add(new StaticMesh(model)));
      world.step();
    }
    return meshes.map((mesh) => Math.fround(mesh.seed));
  };
  expect(new Set(seedsAfter(200, 1, 1)).size).toBe(16);
  expect(seedsAfter(3, 1, 1)).toEqual(seedsAfter(3, 1, 0));
  expect(seedsAfter(3, 1, 1)).not.toEqual(seedsAfter(3, 2, 1));
});
