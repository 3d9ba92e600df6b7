import {
  ATTRIBUTES,
  attribute,
  burst,
  collidePlane,
  color,
  colorOverLife,
  columnModule,
  cone,
  createWorld,
  curve,
  drag,
  emitter,
  gravity,
  killBox,
  lifetime,
  ParticleSystem,
  parameter,
  range,
  rate,
  rgba,
  size,
  sizeOverLife,
  sphere,
  sprites,
  updateModule,
  vec3,
  velocity,
} from 'twinloop/game';
import { describe, expect, test } from 'vitest';
import { near, recorder, simulate, thrown } from './support.js';

const sparks = ({ perSecond = 5_003, pull = -9.8, slowing = 0.7 } = {}) => ({
  capacity: 8_000,
  spawn: [rate(perSecond)],
  init: [lifetime(range(0.01, 0.4)), cone({ radius: 0.2, angle: 0.45, speed: range(4, 8) }), size(0.05)],
  update: [gravity([0, pull, 0]), drag(slowing), colorOverLife(['#ffd24d', '#ff1a0000']), sizeOverLife([1, 0.2])],
});

/** Each tick's sprite records. */
function recordsOf(options, seed = 1) {
  const ticks = [];
  const { world } = simulate({ ...options, world: { seed }, render: [recorder(sprites().record, ticks)] });
  world.step(40);
  expect(ticks.at(-1).length).toBeGreaterThan(4_000);
  return ticks.map((words) => Buffer.from(words.buffer).toString('base64'));
}

test('the same seed gives the same bytes, and another gives others', () => {
  expect(recordsOf(sparks(), 7)).toEqual(recordsOf(sparks(), 7));
  expect(recordsOf(sparks(), 7).at(-1)).not.toEqual(recordsOf(sparks(), 8).at(-1));
});

test('packing in the update kernel gives the same bytes as packing in a kernel of its own', () => {
  const fused = sparks();
  const apart = { ...fused, update: [...fused.update, columnModule('nothing', [], () => {})] };
  expect(recordsOf(apart)).toEqual(recordsOf(fused));
});

test('compiles once for a structure, whatever its numbers, copies and parameters', () => {
  const world = createWorld();
  const add = (numbers) => world.add(new ParticleSystem([emitter({ ...sparks(numbers), render: [sprites()] })]));
  add();
  const { kernels } = world.stats();
  for (let copy = 1; copy < 20; copy++) add({ perSecond: copy, pull: -1.37 * copy, slowing: 0.0113 * copy });
  world.step();
  expect([kernels, world.stats().kernels]).toEqual([2, 2]);

  const system = add({ slowing: parameter('slowing', 1) });
  const withParameter = world.stats().kernels;
  system.setParameter('slowing', 0);
  world.step();
  expect(world.stats().kernels).toBe(withParameter);
});

test('numbers that are equal, or 0 or 1, compile nothing new (seed 4)', () => {
  const world = createWorld({ seed: 4 });
  const n = () => Math.floor(world.random() * 3) / 2;
  for (let copy = 0; copy < 12; copy++) {
    const keys = [n(), n()].sort().map((position) => [position, n()]);
    const grow = updateModule('grow', (p) => p.size.assign(p.age.gt(n()).select(n(), p.size.mul(n()))));
    const init = [lifetime(n()), cone({ radius: n(), speed: range(n(), n()) }), color([n(), n(), n(), 1])];
    const update = [gravity([n(), n(), n()]), sizeOverLife(keys), grow, collidePlane({ bounce: n(), friction: n() })];
    world.add(new ParticleSystem([emitter({ capacity: 1, init, update, render: [sprites()] })]));
  }
  expect(world.stats().kernels).toBe(2);
});

test('keeps the kernels that run, and only the latest of those that do not', () => {
  const world = createWorld();
  const add = (length) =>
    world.add(new ParticleSystem([emitter({ capacity: 1, update: Array(length).fill(gravity()) })]));
  add(0);
  for (let length = 1; length <= 30; length++) world.remove(add(length));
  expect(world.stats().kernels).toBe(2 + 48);
  add(0);
  add(30);
  expect(world.stats().kernels).toBe(2 + 48);
});

test('takes at most 200 bytes of heap for each particle of capacity, and gives them back', () => {
  const world = createWorld();
  const add = (capacity) =>
    world.add(new ParticleSystem([emitter({ ...sparks(), capacity, render: [sprites({ blend: 'additive' })] })]));
  const usedWith = (system) => {
    world.step(5);
    const used = world.stats().heapUsedBytes;
    world.remove(system);
    world.step();
    return used;
  };
  usedWith(add(1));
  const before = world.stats().heapUsedBytes;
  expect((usedWith(add(160_000)) - before) / 160_000).toBeLessThan(140);
  expect(world.stats()).toMatchObject({ heapUsedBytes: before, particles: 0 });
});

test('spreads births inside the tick, so a fast jet has no gaps', () => {
  const { world, all } = simulate({ capacity: 100, spawn: [rate(600)], init: [velocity([600, 0, 0])] });
  world.step(3);
  expect(all().map(([x]) => x)).toEqual(near(Array.from({ length: 30 }, (_, index) => 29 - index)));
});

test("runs a user's module and attribute, and a plain function over the columns", () => {
  const FUEL = attribute('fuel', 1);
  const burn = updateModule('burn', (p, { dt }) => {
    p.get(FUEL).assign(p.get(FUEL).sub(dt));
    p.velocity.assign(vec3(0, p.get(FUEL), 0));
  });
  const cull = columnModule('cull', [FUEL], (columns, count) => {
    for (let index = 0; index < count; index++)
      if (columns.ids[index] % 2 && columns.get(FUEL)[0][index] < 0.6) columns.kill(index);
  });
  const { world, all, particles } = simulate({ count: 7, update: [burn, cull] });
  world.step(30);
  expect([...particles.columns.ids.subarray(0, particles.count)].sort()).toEqual([0, 2, 4, 6]);
  expect(all(FUEL)).toEqual(near([0.5, 0.5, 0.5, 0.5]));
  expect(all(ATTRIBUTES.velocity)[0]).toEqual(near([0, 0.5, 0]));
});

test('a full emitter drops births and counts them', () => {
  const { world, particles } = simulate({ capacity: 10, spawn: [burst(7), rate(60)] });
  world.step(10);
  expect([particles.count, particles.dropped]).toEqual([10, 7]);
});

test('a particle that becomes NaN dies, and leaves the bounds whole', () => {
  const spoil = updateModule('spoil', (p) => p.velocity.assign(p.id.eq(2).select(p.age.negate().sqrt(), 0)));
  const { world, particles } = simulate({ count: 5, init: [sphere({ radius: 1 })], update: [spoil] });
  world.step();
  expect([particles.count, particles.indexOf(2)]).toEqual([4, -1]);
  expect(particles.getBounds().max.length()).toBeLessThan(1.8);
});

describe('refuses, by name,', () => {
  const define = (options) => () => emitter({ name: 'sparks', capacity: 1, ...options });
  const run = (spawn, duration) => () => new ParticleSystem([define({ spawn })()], { duration });
  test.each([
    [
      'a module in the wrong stage',
      define({ init: [gravity()] }),
      '"gravity" belongs in the update list of emitter "sparks"',
    ],
    ['a module that was not called', define({ update: [gravity] }), 'what a module returns when called'],
    [
      'a type mismatch',
      define({ update: [updateModule('grow', (p) => p.size.assign(p.velocity))] }),
      'in "grow" of emitter "sparks"',
    ],
    ['a misspelt option of an emitter', define({ capasity: 2 }), 'no option "capasity"'],
    ['a misspelt option of a module', () => cone({ angel: 1 }), 'cone() has no option "angel"'],
    ['a misspelt option of a renderer', () => sprites({ blending: 'additive' }), 'no option "blending"'],
    ['two lifetimes', () => lifetime(1, 2), 'lifetime() takes one value. Give range(from, to)'],
    ['three ends of a range', () => range(1, 2, 3), 'range() must be two values'],
    ['a vector in three arguments', () => parameter('wind', 1, 0, 0), 'parameter() takes one value'],
    ['a starting value in three arguments', () => attribute('aim', 0, 0, 1), 'attribute() takes one value'],
    ['a colour in three arguments', () => rgba(1, 0, 0), 'rgba() takes one value'],
    ['a zero normal', () => collidePlane({ normal: [0, 0, 0] }), '"normal" of collidePlane() must be of a length'],
    ['a zero quaternion', () => killBox({ quaternion: [0, 0, 0, 0] }), '"quaternion" of killBox()'],
    ['a zero axis', () => cone({ axis: parameter('aim', { x: 0, y: 0, z: 0 }) }), '"axis" of cone()'],
    ['a burst at the end of its loop', run([burst(1, { time: 2 })], 2), 'burst() of emitter "sparks" comes at 2 s'],
    ['a last burst past its loop', run([burst(1, { cycles: 4 })], 2.5), 'comes at 3 s, and the loop ends at 2.5 s'],
    ['a curve over an endless loop', run([rate(curve([0, 9]))]), 'rate() of emitter "sparks" has a curve over'],
    ['two rates', () => rate(10, 20), 'rate() takes one value'],
    ['two counts in a burst', () => burst(10, 20), 'give range(from, to)'],
    ['an unknown blend', () => sprites({ blend: 'add' }), '"transparent", "additive"'],
    ['a negative capacity', define({ capacity: -1 }), '"capacity" of emitter "sparks"'],
    ['a missing capacity', define({ capacity: undefined }), '"capacity" of emitter "sparks"'],
    ['a negative rate', () => rate(-1), '"perSecond" of rate()'],
    ['a NaN size', () => size(NaN), 'size()'],
    ['a negative end of a range', () => lifetime(range(-1, 2)), 'lifetime()'],
    ['a NaN in a vector', () => gravity([0, NaN, 0]), 'gravity()'],
    ['one number for a direction', () => gravity(-9.8), 'three finite numbers'],
    [
      'loops that never end',
      () => new ParticleSystem([emitter({ capacity: 1 })], { loops: 2 }),
      'duration must be finite',
    ],
    ['a colour that is none', () => color('redd'), '"redd"'],
    ['a bad key of a gradient', () => colorOverLife(['#fff', '#12']), '"#12"'],
  ])('%s', (_, action, text) => {
    expect(action).toThrow(thrown('INVALID_ARGUMENT', text));
  });

  test.each([1e9, 2 ** 40, 400_000])('a capacity of %d that the heap cannot hold, and keeps nothing', (capacity) => {
    const world = createWorld({ heapLimit: 32 });
    const add = (options) =>
      world.add(new ParticleSystem([emitter({ ...sparks(), name: 'sparks', render: [sprites()], ...options })]));
    world.remove(add());
    world.step();
    const before = world.stats();
    expect(() => add({ capacity })).toThrow(thrown('HEAP_FULL', 'emitter "sparks" needs'));
    world.step();
    expect(world.stats()).toMatchObject({ heapUsedBytes: before.heapUsedBytes, components: before.components });
  });
});
