import { boxModel, createWorld, parameter, range, sphereModel } from 'twinloop/game';
import { expect, test } from 'vitest';
import { bakeClip } from '../../../src/game-thread/animation/bake-clip.js';
import { frameTimes } from '../../../src/game-thread/animation/frame-times.js';
import { rigOf } from '../../../src/shared/skeletal/rig.js';
import { createOddCharacter } from '../skeletal/odd-character.js';
import { addCrowd } from '../skeletal/support.js';

const glb = await createOddCharacter(70);
const clipWith = (interpolation, times) => ({
  duration: Math.fround(times.at(-1)),
  channels: [{ interpolation, times: new Float32Array(times) }],
});

test('bakes a clip when it is first needed, and once for all crowds of its model', async () => {
  const world = createWorld();
  const model = await world.loadModel(glb.slice());
  const growthFrom = (animationIndex) => {
    const before = world.stats().heapUsedBytes;
    addCrowd(world, 1, { meshes: [model], animationIndex });
    world.step(2);
    return world.stats().heapUsedBytes - before;
  };
  growthFrom(0);
  const [shared, fresh, again] = [0, 69, 69].map(growthFrom);
  expect(fresh - shared).toBeGreaterThan(20_000);
  expect(again).toBe(shared);
});

test('spreads 70 clips that are needed at once over ticks, and stops when their crowd is removed', async () => {
  const world = createWorld();
  const options = { meshes: [await world.loadModel(glb.slice())], animationIndex: range(0, 70) };
  const abandoned = addCrowd(world, 2000, options);
  world.step();
  expect(abandoned.crowd.baking).toBe(true);
  world.remove(abandoned.system);
  const { crowd } = addCrowd(world, 2000, options);
  world.step();
  const afterOneTick = world.stats().heapUsedBytes;
  world.step(20);
  expect(crowd.baking).toBe(false);
  // A clip that waits its turn has cost nothing yet, not even its memory.
  expect(world.stats().heapUsedBytes - afterOneTick).toBeGreaterThan(35 * 20_000);
  expect(new Set(crowd.slots().map((slot) => crowd.member(slot).clip)).size).toBe(70);
});

test.for([
  ['channels', { channels: 4000 }],
  // They are read for a frame's reach, for its move from the last, and for the cylinder around it.
  ['morph targets', { targets: 4000 }],
])('counts the %s of a model with one node in the baking budget', ([, { channels = 1, targets = 0 }]) => {
  const { data } = boxModel();
  const [primitive] = data.primitives;
  const morphTargets = Array(targets).fill({ position: new Float32Array(3) });
  const nodes = data.nodes.map((node) => ({ ...node, weights: Array(targets).fill(0) }));
  const model = { ...data, nodes, primitives: [{ ...primitive, morphTargets }] };
  const [times, values] = [Float32Array.of(0, 1), new Float32Array(6)];
  const clip = {
    duration: 1,
    channels: Array(channels).fill({ node: 0, path: 'position', interpolation: 'linear', times, values }),
  };
  const heap = { f32: new Float32Array(rigOf(model).frameFloats * 2) };
  const costs = [...bakeClip(heap, model, clip, [0, 1], { pointer: 0, duration: 1, reach: 0 })];
  expect(costs.map(Math.floor)).toEqual([1000, 1000]);
});

test('reports a clip that does not fit in the heap, and runs on', async () => {
  const world = createWorld({ heapLimit: 2 });
  const { crowd } = addCrowd(world, 500, {
    meshes: [await world.loadModel(glb.slice())],
    animationIndex: range(0, 70),
  });
  world.step(20);
  expect(world.problems[0]).toMatchObject({
    code: 'HEAP_FULL',
    message: expect.stringMatching(/baked clip "Clip\d+"/),
  });
  expect([crowd.count, crowd.baking]).toEqual([500, false]);
});

test('bakes a clip that did not fit once there is room, and reports it once', async () => {
  const world = createWorld({ heapLimit: 2 });
  const model = await world.loadModel(glb.slice());
  const { system } = addCrowd(world, 1, { meshes: [model], animationIndex: parameter('clip', 0) });
  world.step();
  const used = () => world.stats().heapUsedBytes;
  const ballast = system.link.reserve(2 * 2 ** 20 - used() - 30_000, 'ballast');
  system.setParameter('clip', 69);
  world.step(100);
  system.link.retire(ballast);
  world.step(3);
  const before = used();
  world.step(60);
  expect(used() - before).toBeGreaterThan(20_000);
  expect(world.problems).toMatchObject([{ code: 'HEAP_FULL' }]);
});

test('shows a crowd mesh that did not fit once there is room, and reports it once', () => {
  const world = createWorld({ heapLimit: 2 });
  const { system, crowd } = addCrowd(world, 3, { meshes: [boxModel()] });
  world.step();
  const ballast = system.link.reserve(2 * 2 ** 20 - world.stats().heapUsedBytes - 30_000, 'ballast');
  const ball = sphereModel({ segments: 128 });
  crowd.setMeshes([ball]);
  world.step(100);
  expect(crowd.count).toBe(0);
  system.link.retire(ballast);
  world.step(60);
  expect(crowd.slots().map((slot) => crowd.member(slot).model)).toEqual([ball, ball, ball]);
  expect(world.problems).toMatchObject([{ code: 'HEAP_FULL' }]);
});

test('puts a frame at each key, two at a step, and at least 60 in a second', () => {
  const sixtieths = (clip) => frameTimes(clip).map((time) => +(time * 60).toFixed(3));
  expect(sixtieths(clipWith('linear', [0, 1 / 30, 2 / 30]))).toEqual([0, 1, 2, 3, 4]);
  expect(sixtieths(clipWith('step', [0, 1 / 40, 2 / 60]))).toEqual([0, 0.75, 1.5, 1.5, 2, 2]);
  expect(sixtieths(clipWith('linear', [0]))).toEqual([0, 0]);
});

test('bounds the frames of a clip of any length', () => {
  const dense = Array.from({ length: 200_000 }, (_, key) => key / 120);
  for (const times of [[0, 1e9], dense]) expect(frameTimes(clipWith('step', times)).length).toBeLessThan(62_000);
});
