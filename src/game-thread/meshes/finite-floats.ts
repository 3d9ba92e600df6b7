import { doWhile, get, i32, set, V128, v128, WasmFunction } from '../kernels/compiler/wasm-assembly.js';

/** Floats go through a scratch memory in pieces that stay in the fastest cache. */
const PIECE_FLOATS = 8192;
const STEP_FLOATS = 16;

let scan: ((piece: Float32Array) => boolean) | undefined;

/** Whether no value is NaN or infinite. A loop in JavaScript would cost more than all else that a write does. */
export function areFinite(values: Float32Array): boolean {
  scan ??= createScan();
  for (let start = 0; start < values.length; start += PIECE_FLOATS) {
    if (!scan(values.subarray(start, start + PIECE_FLOATS))) return false;
  }
  return true;
}

function createScan(): (piece: Float32Array) => boolean {
  const wasm = new WasmFunction();
  const [at, end] = wasm.parameters;
  const sum = wasm.local(V128);
  // x - x is 0 for a finite x, and NaN for any other.
  const zeroOrNan = (offset: number) => v128.sub(v128.load(offset, get(at)), v128.load(offset, get(at)));
  const step = v128.or(v128.or(zeroOrNan(0), zeroOrNan(16)), v128.or(zeroOrNan(32), zeroOrNan(48)));
  const loop = doWhile(
    [set(sum, v128.or(get(sum), step)), set(at, i32.add(get(at), i32.constant(STEP_FLOATS * 4)))],
    i32.lt(get(at), get(end)),
  );
  const nanLanes = v128.signBits(v128.not(v128.eq(get(sum), get(sum))));
  const heap = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const module = new WebAssembly.Module(wasm.toModule([loop, nanLanes], false));
  const run = new WebAssembly.Instance(module, { twinloop: { heap } }).exports.run as (
    at: number,
    end: number,
  ) => number;
  const scratch = new Float32Array(heap.buffer);
  return (piece) => {
    scratch.set(piece);
    scratch.fill(0, piece.length, piece.length + STEP_FLOATS);
    return run(0, piece.byteLength) === 0;
  };
}
