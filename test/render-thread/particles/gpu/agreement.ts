// Random graphs, run on the GPU and by the scalar evaluator. It runs in a page of any browser.
import fc from 'fast-check';
import { WebGLRenderer } from 'three';
import { KernelCache } from '../../../../src/game-thread/kernels/compiler/kernel-cache.js';
import { floatConstant, intConstant, node } from '../../../../src/game-thread/kernels/expression/node.js';
import { finiteMask } from '../../../../src/game-thread/kernels/expression/rounding.js';
import { Float } from '../../../../src/game-thread/kernels/expression/values.js';
import { BLOCK } from '../../../../src/game-thread/particles/effect/emitter-block.js';
import { nextAge, writeAgeClock } from '../../../../src/game-thread/particles/plan/aging.js';
import { encodeGpuKernel } from '../../../../src/game-thread/particles/plan/gpu-kernel.js';
import { LayerReader } from '../../../../src/render-thread/backend/layer-reader.js';
import { LayeredTexture, LayerTarget } from '../../../../src/render-thread/backend/layered-texture.js';
import { RangePass } from '../../../../src/render-thread/backend/range-pass.js';
import { RecordTexture } from '../../../../src/render-thread/backend/record-texture.js';
import { kernelGlsl } from '../../../../src/render-thread/particles/gpu/kernel-glsl.js';
import { Heap, MEGABYTE } from '../../../../src/shared/heap.js';
import { Vitals } from '../../../../src/shared/vitals.js';
import { FORMS, floats, ints, picks } from '../../../game-thread/particles/random-graphs.js';
import { asBits, asFloat, evaluate } from '../../../game-thread/particles/scalar-evaluator.js';

const PARTICLES = 48;
/** The least that every GPU draws into at once. Each step of a graph is one word of them. */
const LAYERS = 4;
const TABLE = Float32Array.of(3, -1, 4, 1.5, -9, 2, 6, 0);
const WORD = { row: 100, table: 101, changing: 102, fixed: 105 };
/** GLSL allows a quotient and a root a few units in the last place. */
const TOLERANCE = 2 ** -20;

const cases = fc.record({
  constants: fc.tuple(floats, ints),
  uniforms: fc.tuple(floats, floats, ints, floats, ints),
  steps: fc.array(fc.tuple(fc.constantFrom(...FORMS), picks(3)), { minLength: LAYERS * 4, maxLength: LAYERS * 4 }),
  particles: fc.array(fc.tuple(floats, floats, ints, ints), { minLength: PARTICLES, maxLength: PARTICLES }),
});

const leaf = (op, value) => node(op, [], value);
const until = async (isDone) => {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 1));
};

function buildGraph({ constants, steps }) {
  const uniforms = (...words) => words.map((word) => leaf('uniform', word));
  const pools = {
    f: [floatConstant(constants[0]), ...uniforms(102, 103, 105), leaf('column', 0), leaf('column', 1)],
    i: [intConstant(constants[1]), ...uniforms(104, 106), leaf('index', 0), leaf('column', 2), leaf('column', 3)],
    m: [intConstant(-1), node('ilt', [leaf('column', 2), leaf('column', 3)])],
  };
  const pick = (type, choice) => pools[type].at(-1 - (choice % pools[type].length));
  return steps.map(([[op, result, ...types], choices]) => {
    let args = types.map((type, index) => pick(type, choices[index]));
    if (op === 'load') args = [node('iadd', [node('and', [args[0], intConstant(28)]), leaf('uniform', WORD.table)])];
    pools[result].push(node(op, args, op === 'shl' || op === 'shr' ? choices[1] % 32 : 0));
    return { step: pools[result].at(-1), result, types };
  });
}

/** Runs graphs over one `uvec4` of state for each particle. */
function createRunner() {
  const renderer = new WebGLRenderer();
  const gl = renderer.getContext();
  const pass = new RangePass(renderer);
  const [state, output] = [1, LAYERS].map((layers) => new LayeredTexture(renderer, layers));
  for (const texture of [state, output]) texture.reserve(PARTICLES, 0);
  const layers = Array.from({ length: LAYERS }, (_, layer) => [output, layer]);
  const [target, reader] = [new LayerTarget(renderer, layers), new LayerReader(renderer)];
  const tables = new RecordTexture(renderer, 'uvec4');
  tables.upload({ u32: new Uint32Array(TABLE.buffer) }, 0, TABLE.byteLength);
  const heap = new Heap(MEGABYTE);
  const [block, row] = [0, 1].map(() => heap.allocate(4096, 'a test') / 4);
  const words = heap.i32.subarray(block, block + 1024);
  const kernels = KernelCache.of({ heap, vitals: new Vitals() });

  const run = async (roots, columns) => {
    const facts = {
      fixed: (word) => (word >= WORD.fixed ? words[word] : undefined),
      rowWord: WORD.row,
      tableOffset: (word) => (word === WORD.table ? 0 : undefined),
    };
    const kernel = encodeGpuKernel({ runs: intConstant(-1), isBirth: false, words: roots }, facts);
    const program = pass.acquire(kernelGlsl(kernel, LAYERS, 0, LAYERS));
    words[WORD.row] = row * 4;
    kernels.acquire(kernel.rowCode)(block * 4, 0, 1);
    await until(() => program.isSettled);
    if (program.failure !== undefined) throw new Error(program.failure);
    renderer.state.bindTexture(gl.TEXTURE_2D_ARRAY, state.texture.sourceTexture);
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, 0, 0, PARTICLES, 1, 1, gl.RGBA_INTEGER, gl.UNSIGNED_INT, columns);
    const rowAt = pass.addRow(heap.u32, row, row + kernel.rowWords);
    const first = pass.length;
    pass.addRange(0, PARTICLES, rowAt, 0);
    const end = pass.length;
    pass.run(() => {
      program.use();
      program.setWords('numbers', kernel.numbers);
      program.setTexture('state', state.texture, true);
      program.setTexture('tables', tables.texture);
      pass.draw(program, target, first, end);
    });
    pass.release(program);
    reader.start(target, PARTICLES);
    await until(() => reader.finish());
    return (particle, word) => reader.words[(word >> 2) * reader.layerWords + particle * 4 + (word & 3)] | 0;
  };
  return { run, words, floats: heap.f32.subarray(block), dispose: () => renderer.forceContextLoss() };
}

/** What GLSL leaves open: NaNs, subnormal numbers, and quotients by next to nothing or by a huge number. */
const isOrdinary = (bits) => {
  const magnitude = Math.abs(asFloat(bits));
  return magnitude === 0 || (magnitude > 1e-30 && magnitude < 1e30);
};

/** Returns how many words it compared, and those that differ. Each step is judged on the GPU's own operands. */
export async function compareRandomGraphs(seed, numRuns) {
  const { run, words, dispose } = createRunner();
  const outcome = { compared: 0, differences: [] };
  for (const given of fc.sample(cases, { seed, numRuns })) {
    const graph = buildGraph(given);
    words.set(
      given.uniforms.map((value, index) => ('ffifi'[index] === 'f' ? asBits(value) : value)),
      WORD.changing,
    );
    const columns = Uint32Array.from(given.particles.flatMap(([a, b, ...rest]) => [asBits(a), asBits(b), ...rest]));
    const read = await run(
      graph.map(({ step }) => step),
      columns,
    );
    for (let index = 0; index < PARTICLES; index++) {
      const known = new Map();
      const column = (at) => columns[index * 4 + at] | 0;
      const sources = { index, column, uniform: (word) => words[word], load: (address) => asBits(TABLE[address / 4]) };
      for (const [word, { step, result, types }] of graph.entries()) {
        const [expected, found] = [evaluate(step, sources, known), read(index, word)];
        known.set(step, found);
        const operands = step.args.map((argument) => known.get(argument));
        if (operands.some((bits, at) => types[at] === 'f' && !isOrdinary(bits))) continue;
        if (result === 'f' && !isOrdinary(expected)) continue;
        // A compiler may fuse a product into a sum, which then rounds by the size of its terms.
        const scale = Math.max(
          ...[expected, ...(step.op === 'add' ? operands : [])].map((bits) => Math.abs(asFloat(bits))),
        );
        const agrees =
          result === 'f' ? Math.abs(asFloat(found) - asFloat(expected)) <= scale * TOLERANCE : found === expected;
        outcome.compared++;
        if (!agrees) outcome.differences.push({ op: step.op, operands, expected, found });
      }
    }
  }
  dispose();
  return outcome;
}

/** Returns the words that differ in what a shader compiler must not simplify: ageing, and the test for a NaN. */
export async function compareExactSteps() {
  const { run, words, floats, dispose } = createRunner();
  const [age, other] = [leaf('column', 0), leaf('column', 1)];
  const aged = nextAge(new Float([age])).nodes[0];
  const lost = node('sub', [
    node('sub', [node('add', [age, leaf('uniform', BLOCK.ageClock)]), age]),
    leaf('uniform', BLOCK.ageClock),
  ]);
  const roots = [aged, lost, finiteMask(node('add', [age, other])), ...Array(LAYERS * 4 - 3).fill(intConstant(0))];
  writeAgeClock(floats, { time: 1.3, dt: 1 / 60 });
  const others = [1, NaN, Infinity, -Infinity];
  const columns = Uint32Array.from({ length: PARTICLES * 4 }, (_, at) =>
    asBits(at % 4 ? others[(at >> 2) % 4] : 1.09 ** at),
  );
  const read = await run(roots, columns);
  const differences = [];
  for (let index = 0; index < PARTICLES; index++) {
    const sources = { column: (at) => columns[index * 4 + at] | 0, uniform: (word) => words[word] };
    for (const word of [0, 1, 2])
      if (read(index, word) !== evaluate(roots[word], sources)) differences.push({ index, word });
  }
  dispose();
  return differences;
}
