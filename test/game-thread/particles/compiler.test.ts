import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KernelCache } from '../../../src/game-thread/kernels/compiler/kernel-cache.js';
import { hoist, simplifier } from '../../../src/game-thread/kernels/compiler/passes.js';
import { mapProgram } from '../../../src/game-thread/kernels/compiler/program.js';
import { encodeKernel } from '../../../src/game-thread/kernels/compiler/wasm-encoder.js';
import { floatConstant, inOrder, intConstant, node } from '../../../src/game-thread/kernels/expression/node.js';
import { Heap, MEGABYTE } from '../../../src/shared/heap.js';
import { Vitals } from '../../../src/shared/vitals.js';
import { FORMS, floats, ints, picks } from './random-graphs.js';
import { asBits, asFloat, runProgram } from './scalar-evaluator.js';

const SEED = 2027;
const COLUMNS = 4;
const TAG = COLUMNS - 1;
const ROOM = 48;
const WORD = { columns: 0, columnBytes: 1, records: 2, cursor: 3, end: 4, least: 5, most: 6, table: 7, uniforms: 8 };
const LAYOUT = { count: COLUMNS, pointerWord: WORD.columns, bytesWord: WORD.columnBytes };

const cases = fc.record({
  constants: fc.tuple(floats, floats, ints, ints),
  uniforms: fc.tuple(floats, floats, ints),
  steps: fc.array(fc.tuple(fc.constantFrom(...FORMS), picks(3)), { minLength: 5, maxLength: 60, size: 'max' }),
  outputs: picks(20),
  recordWords: fc.integer({ min: 1, max: 11 }),
  start: fc.nat(5),
  particles: fc.array(fc.tuple(floats, floats, ints), { maxLength: 39, size: 'max' }),
});

function buildProgram({ constants, steps, outputs, recordWords }) {
  const leaf = (op, value) => node(op, [], value);
  const pools = {
    f: [
      ...constants.slice(0, 2).map(floatConstant),
      leaf('uniform', 8),
      leaf('uniform', 9),
      leaf('column', 0),
      leaf('column', 1),
    ],
    i: [...constants.slice(2).map(intConstant), leaf('uniform', 10), leaf('index', 0), leaf('column', 2)],
    m: [intConstant(-1), node('lt', [leaf('column', 0), leaf('column', 1)])],
  };
  const pick = (type, choice) => pools[type].at(-1 - (choice % pools[type].length));
  for (const [[op, result, ...types], choices] of steps) {
    let args = types.map((type, index) => pick(type, choices[index]));
    if (op === 'load') args = [node('iadd', [node('and', [args[0], intConstant(28)]), leaf('uniform', WORD.table)])];
    pools[result].push(node(op, args, op === 'shl' || op === 'shr' ? choices[1] % 32 : 0));
  }
  const choices = [...outputs];
  const next = (type) => pick(type, choices.pop());
  return {
    stores: [...'ffi'].map((type, column) => ({ column, value: next(type) })),
    records: [
      { pointerWord: WORD.records, words: Array.from({ length: recordWords }, (_, word) => next('fi'[word % 2])) },
    ],
    alive: next('m'),
    events: [{ cursorWord: WORD.cursor, endWord: WORD.end, when: next('m'), words: [leaf('column', TAG), next('i')] }],
    extremes: [
      { word: WORD.least, op: 'min', value: next('f') },
      { word: WORD.most, op: 'max', value: next('f') },
    ],
  };
}

const sameNaNs = (words) =>
  words.map((bits) => (Number.isNaN(asFloat(bits)) && (bits & 0x3f_ffff) === 0 ? 'NaN' : bits));

test(`kernels agree with the scalar evaluator on random graphs, ranges and counts (seed ${SEED})`, () => {
  const heap = new Heap(MEGABYTE);
  const [block, columns, records, events, table] = Array.from({ length: 5 }, () => heap.allocate(4096, 'a test') / 4);
  const { i32, f32 } = heap;
  f32.set([3, -1, 4, 1.5, -9, 2, 6, 0], table);
  const kernels = KernelCache.of({ heap, vitals: new Vitals() });
  const seen = { ragged: 0, someDied: 0 };

  const property = fc.property(cases, (given) => {
    const { start, recordWords, uniforms } = given;
    const program = buildProgram(given);
    const particles = given.particles.map(([a, b, c], tag) => [asBits(a), asBits(b), c, tag]);
    i32.fill(7, columns, columns + COLUMNS * ROOM);
    for (const [index, values] of particles.entries()) {
      for (const [column, bits] of values.entries()) i32[columns + column * ROOM + start + index] = bits;
    }
    const pointers = [columns, ROOM, records, events, events + 1000].map((words) => words * 4);
    i32.set(
      [
        ...pointers,
        asBits(Infinity),
        asBits(-Infinity),
        table * 4,
        asBits(uniforms[0]),
        asBits(uniforms[1]),
        uniforms[2],
      ],
      block,
    );
    const expected = runProgram(program, particles, {
      uniform: (word) => i32[block + word],
      load: (address) => i32[address / 4],
    });
    const living = expected.filter(({ alive }) => alive);

    const kernel = kernels.acquire(encodeKernel(mapProgram(program, simplifier()), LAYOUT));
    const end = kernel(block * 4, start, start + particles.length);

    const row = (index) => ({
      columns: sameNaNs(Array.from({ length: COLUMNS }, (_, column) => i32[columns + column * ROOM + index])),
      record: sameNaNs([...i32.subarray(records + index * recordWords, records + (index + 1) * recordWords)]),
    });
    const rows = Array.from({ length: end - start }, (_, index) => row(start + index)).sort(
      (a, b) => a.columns[TAG] - b.columns[TAG],
    );
    expect(rows).toEqual(
      living.map((each) => ({ columns: sameNaNs(each.columns), record: sameNaNs(each.records[0]) })),
    );
    for (let index = 0; index < start; index++) expect(row(index).columns).toEqual([7, 7, 7, 7]);
    expect([...i32.subarray(events, i32[block + WORD.cursor] / 4)]).toEqual(
      expected.toReversed().flatMap((each) => each.events[0] ?? []),
    );
    const extreme = (index, choose) =>
      choose(...living.map(({ extremes }) => extremes[index]).filter((value) => !Number.isNaN(value))) + 0;
    expect([f32[block + WORD.least] + 0, f32[block + WORD.most] + 0]).toEqual([
      extreme(0, Math.min),
      extreme(1, Math.max),
    ]);
    if (particles.length % 4 !== 0) seen.ragged++;
    if (living.length > 0 && living.length < particles.length) seen.someDied++;
  });

  fc.assert(property, { seed: SEED, numRuns: 600 });
  expect(seen.ragged).toBeGreaterThan(300);
  expect(seen.someDied).toBeGreaterThan(100);
});

test('folds constants, shares equal work, and hoists what is the same for all particles', () => {
  const [column, uniform] = [node('column'), node('uniform')];
  const scaled = () => node('mul', [column, node('mul', [uniform, node('add', [floatConstant(1), floatConstant(2)])])]);
  const root = simplifier()(node('mul', [node('add', [scaled(), scaled()]), floatConstant(1)]));
  const { uniform: before, varying: inside } = hoist(inOrder([root]));
  expect(before.map(({ op }) => op)).toEqual(['uniform', 'constant', 'mul']);
  expect(asFloat(before[1].value)).toBe(3);
  expect(inside.map(({ op }) => op)).toEqual(['column', 'mul', 'add']);
});
