import fc from 'fast-check';
import * as t from 'twinloop/game';
import { expect, test } from 'vitest';
import { GpuPlan } from '../../../src/game-thread/particles/plan/gpu-plan.js';
import { lifespanOf } from '../../../src/game-thread/particles/plan/lifespan.js';
import { Census } from '../../../src/game-thread/particles/runtime/gpu/census.js';
import { STEP } from '../../../src/shared/particles/gpu/effect.js';
import { MAX_STEPS, StepLog } from '../../../src/shared/particles/gpu/step-log.js';
import { simulate, thrown } from './support.js';

const SEED = 2027;
const gpu = (options) => t.emitter({ name: 'snow', simulation: 'gpu', capacity: 100, ...options });
const planOf = (options) => new GpuPlan(gpu(options).plan([]), 1 / 60);

test.each([
  ['"attributes"', { attributes: [t.ATTRIBUTES.size] }],
  ['"events"', { events: ['death'] }],
  ['"separation"', { update: [t.separation()] }],
  ['"collideMesh"', { update: [t.collideMesh({ model: t.boxModel() })] }],
  ['"mine"', { update: [t.columnModule('mine', [], () => {})] }],
  ['"lights"', { render: [t.lights()] }],
  ['"ribbons"', { render: [t.ribbons()] }],
])('emitter() refuses %s on the GPU, and names the remedy', (name, options) => {
  const message = `${name} needs the particles of emitter "snow" on the CPU. Do without it, or set simulation: 'cpu'.`;
  expect(() => gpu(options)).toThrow(thrown('INVALID_ARGUMENT', message));
});

test('refuses an unknown back end, depth on the CPU, and events from one back end to the other', () => {
  expect(() => gpu({ simulation: 'GPU' })).toThrow(thrown('INVALID_ARGUMENT', '"simulation" of emitter "snow"'));
  expect(() => gpu({ simulation: 'cpu', update: [t.collideDepth()] })).toThrow(
    thrown('INVALID_ARGUMENT', 'collideDepth'),
  );
  const splash = t.emitter({ capacity: 1, spawn: [t.fromEvents({ emitter: 'snow' })] });
  expect(() => new t.ParticleSystem([gpu(), splash])).toThrow(thrown('INVALID_ARGUMENT', 'the same simulation'));
});

test('runs on the CPU in a world that is stepped by hand, and still keeps its particles from game code', () => {
  const options = {
    count: 20,
    init: [t.lifetime(1), t.point({ speed: 1 })],
    update: [t.gravity()],
    system: { seed: 1 },
  };
  const cpu = simulate(options);
  const { world, particles } = simulate({ ...options, simulation: 'gpu', update: [t.gravity(), t.collideDepth()] });
  for (const each of [world, cpu.world]) each.step(30);
  expect([particles.count, particles.getBounds()]).toEqual([20, cpu.particles.getBounds()]);
  const { position } = t.ATTRIBUTES;
  for (const use of [
    () => particles.columns,
    () => particles.get(0, position),
    () => particles.kill(0),
    () => particles.on('death', () => {}),
  ])
    expect(use).toThrow(thrown('INVALID_ARGUMENT', "set simulation: 'cpu'"));
});

test("a shader holds no user's text and no number, so effects that differ only in those share it", () => {
  const shaders = (name, amount) => {
    const own = t.attribute(name, amount);
    const module = t.updateModule(name, (p) => p.get(own).assign(p.get(own).add(t.float(t.parameter(name, amount)))));
    const { kernels } = planOf({
      name,
      init: [t.lifetime(amount)],
      update: [module, t.drag(amount)],
      render: [t.sprites()],
    });
    return [kernels.update.glsl, kernels.spawn.glsl];
  };
  expect(shaders('*/\n#error', 2)).toEqual(shaders('plain', 7.5));
});

test('knows the lives that no module changes, and gives the ring room for the longest', () => {
  const lifespan = (init, update = []) => lifespanOf(gpu({ init, update }).settings);
  const ranged = t.lifetime(t.range(1, 3));
  expect(lifespan([ranged], [t.collidePlane()])).toEqual({ shortest: 1, longest: 3, predictable: true });
  expect(lifespan([ranged], [t.killPlane()])).toEqual({ shortest: 1, longest: 3, predictable: false });
  expect(lifespan([ranged], [t.collidePlane({ kill: true })]).predictable).toBe(false);
  expect(lifespan([ranged], [t.everyTick(t.ATTRIBUTES.age, 0)]).longest).toBe(Infinity);
  expect(lifespan([t.lifetime(t.parameter('life', 1))]).longest).toBe(Infinity);
  expect([planOf({ init: [ranged] }).slots, planOf({}).slots]).toEqual([150, 100]);
});

test(`the census counts particles of one lifetime as the CPU does (seed ${SEED})`, () => {
  const given = [fc.integer({ min: 1, max: 150 }), fc.integer({ min: 1, max: 3000 }), fc.constantFrom(20, 60, 144)];
  const property = fc.property(...given, (hundredths, perSecond, tickRate) => {
    const life = hundredths / 100;
    const census = new Census({ shortest: life, longest: life, predictable: true }, 1 / tickRate);
    const steady = t.rate(perSecond);
    const start = () => {
      const run = steady.start();
      const spawn = (span) => () => {
        census.add(span.births);
        span.spawn();
      };
      return (span) => run({ ...span, spawn: spawn(span) });
    };
    const { world, particles } = simulate({
      capacity: 10_000,
      spawn: [{ ...steady, start }],
      init: [t.lifetime(life)],
      world: { tickRate },
    });
    for (let tick = 0; tick < tickRate * 2; tick++) {
      census.advance();
      world.step();
      expect(Math.abs(census.count - particles.count)).toBeLessThanOrEqual(1);
      expect(Math.min(...particles.columns.ids.subarray(0, particles.count))).toBeGreaterThanOrEqual(census.buried);
    }
  });
  fc.assert(property, { seed: SEED, numRuns: 15 });
});

test('a log of steps keeps only those that still show, and old births before other old steps', () => {
  const fill = (log, steps) => {
    for (let number = 1; number <= steps; number++)
      log.append(Uint32Array.of(STEP.stride, number, 0, Number(number === 3)), 0, STEP.stride);
    const numbers = [];
    for (; log.count > 0; log.shift()) numbers.push(log.words[log.start + STEP.number]);
    return numbers;
  };
  expect(fill(new StepLog(2), 10)).toEqual([8, 9, 10]);
  const endless = fill(new StepLog(Infinity), 100_000);
  expect(endless.length).toBeLessThanOrEqual(MAX_STEPS);
  expect([endless[0], endless.at(-1), endless.at(-1000)]).toEqual([3, 100_000, 99_001]);
  expect(fill(new StepLog(Infinity, 40), 1000).length).toBeLessThanOrEqual(10);
});
