import {
  ATTRIBUTES,
  burst,
  columnModule,
  createWorld,
  emitter,
  initial,
  ParticleSystem,
  size,
  sprites,
} from 'twinloop/game';
import { defineParticleRenderer, intUniform, joinBatch, pointOf, pointWords } from 'twinloop/game/extend';
import { expect, test } from 'vitest';
import { simulate, thrown, valuesOf } from './support.js';

const sparks = emitter({
  capacity: 1000,
  spawn: [burst(1)],
  init: [size(2)],
  render: [sprites({ blend: 'additive' })],
});

const hooks = (instance) =>
  defineParticleRenderer(
    'hooks',
    () => ({}),
    () => ({ create: () => instance }),
  )();

test('like systems fill the whole heap, a refusal leaves no trace, and removing them gives it back', () => {
  const world = createWorld({ heapLimit: 16 });
  const add = () => world.add(new ParticleSystem([sparks]));
  const used = () => world.stats().heapUsedBytes;
  const systems = [add()];
  world.step(2);
  const withOne = used();
  expect(() => {
    for (;;) {
      systems.push(add());
      world.step();
    }
  }).toThrow(thrown('HEAP_FULL', 'needs'));
  expect(used()).toBeGreaterThan(0.9 * 2 ** 24);
  world.step(2);
  const { heapUsedBytes, components } = world.stats();
  expect(add).toThrow(thrown('HEAP_FULL', 'needs'));
  world.step(2);
  expect(world.stats()).toMatchObject({ heapUsedBytes, components, particles: systems.length });

  for (const system of systems.splice(1)) world.remove(system);
  world.step(300);
  expect(used()).toBeLessThan(withOne * 1.2);
  add();
});

test('a system that is refused does not change the seeds of later ones', () => {
  const [plain, refused] = [0, 1].map((refusals) => {
    const world = createWorld({ heapLimit: 16 });
    if (refusals) expect(() => world.add(new ParticleSystem([sparks.with({ capacity: 1e6 })]))).toThrow('HEAP_FULL');
    const system = world.add(new ParticleSystem([sparks.with({ init: [size((_, { random }) => random())] })]));
    world.step();
    return valuesOf(system.emitter(), ATTRIBUTES.size);
  });
  expect(refused).toEqual(plain);
});

test.each([
  [
    'a column module',
    (act) => ({ update: [columnModule('act', [], act), columnModule('late', [], () => expect.unreachable())] }),
  ],
  ['beginRecords', (act) => ({ render: [hooks({ beginRecords: act })] })],
  ['endRecords', (act) => ({ render: [hooks({ endRecords: act }), sprites()] })],
  ['postSystemTick', (act) => ({ render: [hooks({ postSystemTick: act }), sprites()] })],
  ['a listener', () => ({ events: ['birth'] })],
])('%s may remove its own system, and nothing writes to what is allocated next', (_, options) => {
  const taken = [];
  const act = () => {
    const [x] = particles.columns.get(ATTRIBUTES.position);
    world.remove(system);
    const { link } = world.camera;
    for (let block = 0; block < 400; block++) {
      const first = link.reserve(64, 'a test') / 4;
      taken.push(link.heap.u32.subarray(first, first + 16).fill(7));
    }
    x.fill(1);
  };
  const { world, system, particles } = simulate({ count: 20, render: [sprites()], ...options(act) });
  if (particles.definition.settings.events.length > 0) particles.on('birth', act);
  world.step(3);
  expect([taken.length, new Set(taken.flatMap((words) => [...words])), world.stats().particles]).toEqual([
    400,
    new Set([7]),
    0,
  ]);
});

/** A batched renderer that moves its points along X by `shift`, and reports where the first one is when it ends. */
const shifted = (shift, seen) =>
  defineParticleRenderer(
    'shifted',
    () => ({}),
    () => {
      const index = intUniform();
      return {
        record: (p) => pointWords({ ...pointOf(p), position: p.position.add(shift) }, index),
        create(rendered) {
          const member = joinBatch(rendered, { proxy: 'sprites', key: [], index, describe: () => ({}) });
          return {
            beginRecords: () => member.beginRecords(),
            endRecords(count) {
              seen.push(rendered.link.heap.f32[member.beginRecords() / 4]);
              member.endRecords(count);
            },
          };
        },
      };
    },
  )();

test('two like renderers of one emitter each keep their own records', () => {
  const seen = [];
  simulate({ render: [shifted(1, seen), shifted(2, seen)] }).world.step();
  expect(seen).toEqual([1, 2]);
});

test('a column module may add a system to its own batch', () => {
  const seen = [];
  const larger = emitter({ capacity: 1000, render: [shifted(0, [])] });
  const { world } = simulate({
    init: [initial(ATTRIBUTES.position, 5)],
    update: [columnModule('add', [], () => world.add(new ParticleSystem([larger])))],
    render: [shifted(0, seen)],
  });
  world.step();
  expect(seen).toEqual([5]);
});
