import { defineLayout } from '../../shared/layout.js';
import { POSE } from '../../shared/pose.js';
import { MATRIX_FLOATS } from '../../shared/skeletal/rig.js';
import { type Code, doWhile, get, I32, i32, set, V128, v128, WasmFunction } from '../kernels/compiler/wasm-assembly.js';

// The kernel's records, in 32-bit words. A matrix is four columns of four, and a reference is an address in bytes.

/** At the start of its memory: where each list starts, and its results. Each list ends where the next starts. */
export const FRAME_JOB = defineLayout({ nodes: 1, entries: 1, pieces: 1, end: 1, reach: 1, leastVolume: 1, unused: 2 });
export const JOB_NODE = defineLayout({ matrix: 16, parent: 1, unused: 3 });
export const JOB_ENTRY = defineLayout({ matrix: 16, inverseBind: 16, node: 1, unused: 3 });
export const JOB_PIECE = defineLayout({ center: 3, half: 3, entry: 1, unused: 1 });

/** Takes addresses. It rounds the `POSE`s from `values` to the floats at `locals`, which follow them, and writes `palette`. */
export type FrameKernel = (values: number, locals: number, palette: number) => void;

const { add, sub, mul, abs } = v128;
const AXES = [0, 1, 2];
const COLUMNS = [0, 1, 2, 3];
const FLOAT_ONE = 0x3f800000;

/** Does in SIMD and in floats what `NodePose.update`, `writeFrame` and `reachOfFrame` do. No list may be empty. */
export function createFrameKernel(memory: WebAssembly.Memory): FrameKernel {
  const wasm = new WasmFunction();
  const [values, locals, palette] = wasm.parameters;
  const [record, source] = [wasm.local(I32), wasm.local(I32)];
  const vectors = (count: number) => Array.from({ length: count }, () => wasm.local(V128));
  const [outer, columns, turn, twice] = [vectors(4), vectors(4), vectors(4), vectors(3)];
  const [one, leastVolume, furthest, corner, loaded, scales] = vectors(6);

  const zero = i32.constant(0);
  const lane = (vector: number, index: number) => v128.shuffle(get(vector), get(vector), [index, index, index, index]);
  const advance = (local: number, words: number) => set(local, i32.add(get(local), i32.constant(words * 4)));
  const until = (end: number, stride: number, ...body: Code[]) =>
    doWhile([body, advance(record, stride)], i32.lt(get(record), i32.load(end * 4, zero)));
  const loadOuter = (reference: number) => [
    set(source, i32.load(reference * 4, get(record))),
    outer.map((column, index) => set(column, v128.load(index * 16, get(source)))),
  ];
  const weigh = (axes: Code[], [x, y, z]: Code[]) => add(add(mul(axes[0], x), mul(axes[1], y)), mul(axes[2], z));
  const turned = (vector: Code[]) => weigh(outer.map(get), vector);
  const load = (local: number, base: number, word: number) => set(local, v128.load(word * 4, get(base)));
  // Its parts must be used in order, since the first loads all three.
  const vectorAt = (base: number, word: number) => [
    [load(loaded, base, word), lane(loaded, 0)],
    lane(loaded, 1),
    lane(loaded, 2),
  ];
  const placed = (point: Code[]) => add(turned(point), get(outer[3]));

  const demoted = (offset: number) => v128.demote(v128.load(offset, get(values)));
  const roundValues = doWhile(
    [
      v128.storeHalf(0, 0, get(record), demoted(0)),
      v128.storeHalf(8, 0, get(record), demoted(16)),
      advance(values, 8),
      advance(record, 4),
    ],
    i32.lt(get(values), get(locals)),
  );

  const [x, y, z, w] = COLUMNS;
  const term = (first: number, second: number) => mul(get(turn[first]), get(twice[second]));
  const diagonal = (first: number, second: number) => sub(get(one), add(term(first, first), term(second, second)));
  const rotation = [
    [diagonal(y, z), add(term(x, y), term(w, z)), sub(term(x, z), term(w, y))],
    [sub(term(x, y), term(w, z)), diagonal(x, z), add(term(y, z), term(w, x))],
    [add(term(x, z), term(w, y)), sub(term(y, z), term(w, x)), diagonal(x, y)],
  ];
  const scale = AXES.map((axis) => lane(scales, axis));
  const poseNodes = until(
    FRAME_JOB.entries,
    JOB_NODE.stride,
    loadOuter(JOB_NODE.parent),
    load(scales, locals, POSE.scale),
    load(loaded, locals, POSE.quaternion),
    turn.map((part, index) => set(part, lane(loaded, index))),
    twice.map((part, axis) => set(part, add(get(turn[axis]), get(turn[axis])))),
    AXES.map((axis) => v128.store(axis * 16, get(record), mul(turned(rotation[axis]), scale[axis]))),
    v128.store(3 * 16, get(record), placed(vectorAt(locals, POSE.position))),
    set(leastVolume, v128.min(get(leastVolume), mul(mul(scale[0], scale[1]), scale[2]))),
    advance(locals, POSE.stride),
  );

  const zip = (first: number, second: number, words: number[]) => v128.shuffle(get(first), get(second), words);
  const [low, high] = [
    [0, 4, 1, 5],
    [2, 6, 3, 7],
  ];
  const rowOf = (words: number[], half: number[]) =>
    v128.shuffle(zip(columns[0], columns[2], words), zip(columns[1], columns[3], words), half);
  const writePalette = until(
    FRAME_JOB.pieces,
    JOB_ENTRY.stride,
    loadOuter(JOB_ENTRY.node),
    COLUMNS.map((index) => [
      set(columns[index], (index < 3 ? turned : placed)(vectorAt(record, JOB_ENTRY.inverseBind + index * 4))),
      v128.store(index * 16, get(record), get(columns[index])),
    ]),
    [rowOf(low, low), rowOf(low, high), rowOf(high, low)].map((row, index) =>
      v128.store(index * 16, get(palette), row),
    ),
    advance(palette, MATRIX_FLOATS),
  );

  const absolute = outer.map((column) => abs(get(column)));
  const boundPieces = until(
    FRAME_JOB.end,
    JOB_PIECE.stride,
    loadOuter(JOB_PIECE.entry),
    set(
      corner,
      add(abs(placed(vectorAt(record, JOB_PIECE.center))), weigh(absolute, vectorAt(record, JOB_PIECE.half))),
    ),
    set(corner, mul(get(corner), get(corner))),
    set(furthest, v128.max(get(furthest), add(add(lane(corner, 0), lane(corner, 1)), lane(corner, 2)))),
  );

  const body = [
    set(one, v128.splat(i32.constant(FLOAT_ONE))),
    set(leastVolume, get(one)),
    set(record, get(locals)),
    roundValues,
    set(record, i32.load(FRAME_JOB.nodes * 4, zero)),
    poseNodes,
    writePalette,
    boundPieces,
    v128.storeLane(FRAME_JOB.reach * 4, 0, zero, v128.sqrt(get(furthest))),
    v128.storeLane(FRAME_JOB.leastVolume * 4, 0, zero, get(leastVolume)),
    zero,
  ];
  const module = new WebAssembly.Module(wasm.toModule(body, false));
  return new WebAssembly.Instance(module, { twinloop: { heap: memory } }).exports.run as FrameKernel;
}
