import { ATTRIBUTES, attribute, curlNoise, everyTick, initial, rate, sin, spin } from 'twinloop/game';
import { expect, test } from 'vitest';
import { Timeline } from '../../../src/game-thread/particles/effect/timeline.js';
import { near, simulate } from './support.js';

const MONTH = 30 * 24 * 3600;
const WAVE = attribute('wave', 0);

test.each([30, 60, 1000])(
  'an age keeps pace across every power of two up to a month, at %d ticks a second',
  (tickRate) => {
    const starts = Array.from({ length: 21 }, (_, power) => 2 ** (power + 2) - 3);
    const init = [initial(ATTRIBUTES.age, (p) => p.id.add(129).shl(23).asFloat().sub(3))];
    const { world, all } = simulate({ count: starts.length, init, world: { tickRate } });
    world.step(20 * tickRate);
    for (const [id, age] of all(ATTRIBUTES.age).entries()) {
      expect(Math.abs(age - starts[id] - 20)).toBeLessThan(age * 2 ** -21);
    }
  },
);

test("a wave over a system's time is exact after a month", () => {
  const update = [everyTick(WAVE, (p, { time }) => sin(time.mul(3.3).add(p.size)).add(time.div(7).fract()))];
  const { world, system, all } = simulate({ update });
  system.running.step.number = MONTH * 60;
  for (let tick = 1; tick <= 30; tick++) {
    world.step();
    const time = MONTH + tick / 60;
    expect(all(WAVE)).toEqual(near([Math.sin(time * 3.3 + 1) + ((time / 7) % 1)], 4));
  }
});

test("a wave over a particle's age is smooth after a month", () => {
  const { world, particles, all } = simulate({ update: [everyTick(WAVE, (p) => p.age.mul(1.5).fract())] });
  world.step();
  particles.set(0, ATTRIBUTES.age, MONTH);
  world.step();
  for (let tick = 0; tick < 300; tick++) {
    const [before] = all(WAVE);
    world.step();
    expect((all(WAVE)[0] - before + 1) % 1).toBeCloseTo(1.5 / 60, 5);
  }
});

test('curl noise changes in every tick, and only a little, after a month', () => {
  const update = [everyTick(ATTRIBUTES.position, 0), everyTick(ATTRIBUTES.velocity, 0), curlNoise({ strength: 60 })];
  const { world, system, all } = simulate({ update });
  system.running.step.number = MONTH * 60;
  world.step();
  for (let tick = 0; tick < 60; tick++) {
    const [before] = all(ATTRIBUTES.velocity);
    world.step();
    const change = Math.hypot(...all(ATTRIBUTES.velocity)[0].map((push, axis) => push - before[axis]));
    expect([change > 0.002, change < 0.06]).toEqual([true, true]);
  }
});

test('what has spun for a month still turns at its speed', () => {
  const { world, all } = simulate({ init: [initial(ATTRIBUTES.rotation, MONTH)], update: [spin(1)] });
  world.step();
  const [before] = all(ATTRIBUTES.rotation);
  world.step(60);
  expect(Math.sin(all(ATTRIBUTES.rotation)[0] - before)).toBeCloseTo(Math.sin(1), 3);
});

test('a timeline gathers no error from its steps', () => {
  const timeline = new Timeline({ duration: Infinity, loops: 1, delay: 0 });
  timeline.time = MONTH;
  const [step, span, visit] = [{ dt: 1 / 60 }, {}, () => {}];
  for (let tick = 0; tick < 60_000; tick++) timeline.advance(step, span, visit);
  expect(timeline.time - MONTH).toBeCloseTo(1000, 8);
});

test('finds particles by id when the ids wrap round', () => {
  const { world, particles } = simulate({ capacity: 9, spawn: [rate(60)] });
  particles.running.nextId = -2;
  world.step(4);
  expect([-2, -1, 0, 1].map((past) => particles.indexOf(2 ** 32 + past))).toEqual([0, 1, 2, 3]);
});
