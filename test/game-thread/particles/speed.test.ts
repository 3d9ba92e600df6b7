import * as t from 'twinloop/game';
import { pointOf } from 'twinloop/game/extend';
import { describe, expect, test } from 'vitest';
import { near, recorder, simulate, thrown, valuesOf } from './support.js';

const { age, position, velocity } = t.ATTRIBUTES;

describe("a system's speed", () => {
  const rocket = t.emitter({
    name: 'rocket',
    capacity: 100,
    spawn: [t.rate(17), t.burst(3, { time: 0.21 })],
    init: [t.lifetime(t.range(0.2, 0.9)), t.cone({ angle: 1, speed: 4 })],
    update: [t.gravity(), t.curlNoise(), t.collidePlane()],
  });
  const stars = t.emitter({
    capacity: 500,
    spawn: [t.fromEvents({ emitter: 'rocket', count: 2 })],
    init: [t.lifetime(2), t.point({ speed: 1 })],
  });
  const start = (options, settings) => {
    const world = t.createWorld(settings);
    const system = world.add(new t.ParticleSystem([stars, rocket], { seed: 1, ...options }));
    const state = () =>
      [0, 1].flatMap((index) => [position, velocity, age].flatMap((of) => valuesOf(system.emitter(index), of).flat()));
    return { world, system, state };
  };

  test.each([0.25, 2])('of %d gives the particles of a world whose step is that much longer', (speed) => {
    const [scaled, plain] = [start({ speed }), start({}, { tickRate: 60 / speed })];
    for (const { world } of [scaled, plain]) world.step(60 / speed);
    expect(plain.system.emitter(0).count).toBeGreaterThan(10);
    expect(scaled.state()).toEqual(near(plain.state(), 4));
  });

  test('of 0 holds every particle and every birth, and all goes on as if there had been no stop', () => {
    const [stopped, plain] = [start({ prewarm: 0.5 }), start({ prewarm: 0.5 })];
    for (const { world } of [stopped, plain]) world.step(10);
    stopped.system.speed = 0;
    stopped.world.step(2);
    const held = stopped.state();
    stopped.world.step(300);
    expect(stopped.state()).toEqual(near(held, 6));
    stopped.system.speed = 1;
    for (const { world } of [stopped, plain]) world.step(20);
    expect(stopped.state()).toEqual(near(plain.state(), 3));
  });

  test('of 0 draws particles with no motion between ticks, and holds the clock and the random of a tick', () => {
    const ticks = [];
    const record = (p, { time, randomPerTick }) => [pointOf(p).displacement.x.mul(1e6).round(), time, randomPerTick()];
    const { world, system } = simulate({ init: [t.velocity([6, 0, 0])], render: [recorder(record, ticks)] });
    world.step(3);
    system.speed = 0;
    world.step(2);
    const [moving, ...still] = ticks.slice(2).map(({ buffer }) => [...new Float32Array(buffer)]);
    expect(moving[0]).toBe(100_000);
    expect(still).toEqual([0, 1].map(() => [0, moving[1], moving[2]]));
  });

  test('of 0 prewarms, gives the births that are asked for, and lays no trail and no collision', () => {
    const { world, system, particles, all } = simulate({
      count: 500,
      spawn: [t.rate(10), t.perDistance(10)],
      init: [t.inheritVelocity(1)],
      update: [t.gravity(), t.collidePlane()],
      events: ['collision'],
      system: { speed: 0, prewarm: 1 },
    });
    world.step(2);
    let collisions = 0;
    particles.on('collision', ({ count }) => (collisions += count));
    world.onTick(() => (system.position.x += 0.1));
    world.step(20);
    expect([particles.count, collisions]).toEqual([10, 0]);
    particles.spawn(1);
    world.step(5);
    expect(all(velocity).at(-1)).toEqual(near([6, 0, 0]));
  });

  test('refuses what is not a speed, and any but 1 with a GPU emitter', () => {
    const { system } = simulate();
    for (const speed of [-1, NaN, 101, '1']) {
      expect(() => (system.speed = speed)).toThrow(thrown('INVALID_ARGUMENT', 'speed'));
    }
    expect(system.speed).toBe(1);
    expect(() => simulate({ simulation: 'gpu', system: { speed: 0 } })).toThrow(
      thrown('INVALID_ARGUMENT', 'GPU emitter'),
    );
  });
});
