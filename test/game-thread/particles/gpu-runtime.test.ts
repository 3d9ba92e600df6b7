// The game thread's half of GPU emitters, in worlds that are told that they have a renderer. The tests reply for it.
import * as t from 'twinloop/game';
import { beforeAll, expect, test } from 'vitest';
import { MEASURE, MEASURED_MEMBER, STEP, WINDOW } from '../../../src/shared/particles/gpu/effect.js';

const gpu = (options) =>
  t.emitter({
    name: 'snow',
    simulation: 'gpu',
    capacity: 500,
    init: [t.lifetime(1), t.velocity(t.parameter('aim', [0, 1, 0]))],
    render: [t.sprites()],
    ...options,
  });

function start(definition, options = {}, settings = {}) {
  const world = t.createWorld({ seed: 1, ...settings });
  world.engine.renderSettings = {};
  return { world, system: world.add(new t.ParticleSystem([definition].flat(), options)) };
}

const groupOf = (system) => system.emitter().running.group;

/** The steps that a new renderer would get, without the ticks in which they were written. */
function stepsOf(system) {
  const { words, start, end } = groupOf(system).member.history;
  const steps = [];
  for (let at = start; at < end; at += words[at + STEP.words])
    steps.push([...words.subarray(at, at + words[at + STEP.words])].with(STEP.tick, 0));
  return steps;
}

/** Measures the last step as the GPU would. Returns a function that delivers the answer. */
function measure(system, { count, min = [0, 0, 0], max = min }) {
  const { effect, member } = groupOf(system);
  const step = Uint32Array.from(stepsOf(system).at(-1));
  const window = step.subarray(STEP.stride);
  const reply = new Float64Array(MEASURED_MEMBER.stride + MEASURE.stride);
  reply.set([member.index, member.generation, step[STEP.number]]);
  const found = reply.subarray(MEASURED_MEMBER.stride);
  found[MEASURE.count] = count;
  found[MEASURE.expected] = new Float32Array(step.buffer)[STEP.stride + WINDOW.expected];
  found[MEASURE.firstId] = window[WINDOW.firstId] + (count > 0 ? 0 : window[WINDOW.ids]);
  found.set([...min, ...max], MEASURE.min);
  return () => effect.onReply(reply);
}

const steady = gpu({ spawn: [t.burst(5), t.rate(100)] });
const splash = gpu({ name: 'splash', spawn: [t.fromEvents({ emitter: 'snow', on: 'birth' })] });
/** What game code does to a system after its tenth tick, and ten ticks later. */
const SCRIPTS = {
  'is left alone': [],
  'is deactivated': [(system) => system.deactivate()],
  'is cleared': [(system) => system.clear().emitter().spawn(1)],
  'starts again': [(system) => system.activate()],
  'is cleared and starts again': [(system) => system.clear().activate()],
  'is asked for births': [(system) => system.emitter().spawn(3), (system) => system.position.set(1, 2, 3)],
  'gets a parameter': [(system) => system.setParameter('aim', [5, 0, 0])],
  'turns and moves its origin': [(system) => system.position.set(700, 0, 0), (system) => system.rotation.set(1, 0, 0)],
};

function play(script) {
  const { world, system } = start([steady, splash], { prewarm: 0.1 });
  for (const action of [...script, undefined]) {
    world.step(10);
    action?.(system);
  }
  return { world, system };
}

// The code is downloaded once, so every system that is to wait for it must be played first.
const waited = {};
beforeAll(async () => {
  for (const [name, script] of Object.entries(SCRIPTS)) waited[name] = play(script);
  for (const { system } of Object.values(waited)) expect(system.emitter().running?.group).toBeUndefined();
  await Promise.all(Object.values(waited).map(({ world }) => world.fence()));
});

test.each(Object.keys(SCRIPTS))('a system that %s during the download takes the same steps as a later one', (name) => {
  const [first, later] = [waited[name], play(SCRIPTS[name])];
  for (const { world } of [first, later]) world.step();
  expect(later.system.count).toBeGreaterThan(0);
  expect([first.system.count, first.system.state]).toEqual([later.system.count, later.system.state]);
  expect(stepsOf(first.system)).toEqual(stepsOf(later.system));
});

test('a million particles take no more heap, and no more words in a tick, than a thousand', () => {
  const costs = [1e3, 1e6].map((capacity) => {
    const { world, system } = start(gpu({ capacity, spawn: [t.rate(capacity * 0.9)] }));
    world.step(200);
    expect(system.count / capacity).toBeCloseTo(0.9, 1);
    return [world.engine.heap.usedBytes, stepsOf(system).flat().length];
  });
  expect(costs[1]).toEqual(costs[0]);
});

test('a measurement from before the origin moved does not move the bounds', () => {
  const { world, system } = start(steady);
  system.position.x = 255;
  world.step(5);
  measure(system, { count: 10, min: [255, 0, 0] })();
  const deliver = measure(system, { count: 10, min: [255, 0, 0] });
  system.position.x = 257;
  world.step();
  deliver();
  expect(system.emitter().getBounds().min.x).toBe(255);
  measure(system, { count: 10, min: [1, 0, 0] })();
  expect(system.emitter().getBounds().min.x).toBe(257);
});

test('a late measurement of particles that are gone does not hide new ones', () => {
  const { world, system } = start(gpu({ init: [], spawn: [t.rate(0)], update: [t.killPlane()] }));
  system.emitter().spawn(100);
  system.activate();
  world.step(5);
  const deliverFirst = measure(system, { count: 0 });
  world.step(15);
  const deliverSecond = measure(system, { count: 0 });
  deliverFirst();
  world.step();
  system.emitter().spawn(40);
  world.step();
  deliverSecond();
  world.step();
  expect(system.count).toBe(40);
});

test('a system that the GPU refuses is prewarmed on the CPU', () => {
  const { world, system } = start(steady, { prewarm: 2 });
  world.step();
  const { count } = system;
  groupOf(system).effect.onReply('of a test.');
  world.step();
  expect(world.problems.map(({ code }) => code)).toEqual(['LIMIT_REACHED']);
  expect([system.emitter().running.onCpu, system.count]).toEqual([true, expect.closeTo(count, -1)]);
});

test.each([1e6, 1e7])('one of %i that the heap cannot hold either leaves the world, and says why', (capacity) => {
  const { world, system } = start(gpu({ capacity, spawn: [t.rate(100)] }), {}, { heapLimit: 64 });
  world.step();
  groupOf(system).effect.onReply('of a test.');
  world.step(2);
  expect(world.problems.map(({ code }) => code)).toEqual(['LIMIT_REACHED', 'HEAP_FULL']);
  expect([system.world, world.engine.heap.usedBytes < 2 ** 20]).toEqual([undefined, true]);
});
