import { doWhile, get, i32, set, V128, v128, WasmFunction } from './compiler/wasm-assembly.js';

/** Whether the floats of a memory from index `start` up to `end` hold no NaN and no infinity. */
export type FiniteScan = (start: number, end: number) => boolean;

const STEP_FLOATS = 16;
/** Floats go through the scratch memory in pieces that stay in the fastest cache. */
const PIECE_FLOATS = 8192;

let scratch: { floats: Float32Array; scan: FiniteScan } | undefined;

/** Scans in SIMD, because in JavaScript the check costs several times as much as copying the floats. */
export function createFiniteScan(heap: WebAssembly.Memory): FiniteScan {
  const wasm = new WasmFunction();
  const [at, stop] = wasm.parameters;
  const sum = wasm.local(V128);
  // x - x is 0 for a finite x, and NaN for any other.
  const zeroOrNan = (offset: number) => v128.sub(v128.load(offset, get(at)), v128.load(offset, get(at)));
  const step = v128.or(v128.or(zeroOrNan(0), zeroOrNan(16)), v128.or(zeroOrNan(32), zeroOrNan(48)));
  const loop = doWhile(
    [set(sum, v128.or(get(sum), step)), set(at, i32.add(get(at), i32.constant(STEP_FLOATS * 4)))],
    // By their difference, since an address past 2 GB is negative.
    i32.lt(i32.sub(get(at), get(stop)), i32.constant(0)),
  );
  const nanLanes = v128.signBits(v128.not(v128.eq(get(sum), get(sum))));
  const module = new WebAssembly.Module(wasm.toModule([loop, nanLanes], !(heap.buffer instanceof ArrayBuffer)));
  const run = new WebAssembly.Instance(module, { twinloop: { heap } }).exports.run as (...bytes: number[]) => number;
  let floats = new Float32Array(heap.buffer);
  return (start, end) => {
    if (end > floats.length) floats = new Float32Array(heap.buffer);
    const rest = end - ((end - start) % STEP_FLOATS);
    for (let index = rest; index < end; index++) if (!Number.isFinite(floats[index])) return false;
    return rest === start || run(start * 4, rest * 4) === 0;
  };
}

/** The same scan for an array that lies in no WebAssembly memory. */
export function areFinite(values: Float32Array): boolean {
  if (!scratch) {
    const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
    scratch = { floats: new Float32Array(memory.buffer), scan: createFiniteScan(memory) };
  }
  for (let start = 0; start < values.length; start += PIECE_FLOATS) {
    const piece = values.subarray(start, start + PIECE_FLOATS);
    scratch.floats.set(piece);
    if (!scratch.scan(0, piece.length)) return false;
  }
  return true;
}
