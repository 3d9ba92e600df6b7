import { ELEMENT_WORDS, KIND } from '../../shared/lines/line-records.js';
import { doWhile, get, i32, set, V128, v128, WasmFunction } from '../kernels/compiler/wasm-assembly.js';

/** Returns 0 if the line records from byte `start` up to `end`, at least one, hold only finite floats. */
export type FiniteScan = (start: number, end: number) => number;

/** In SIMD, because in JavaScript the check costs several times as much as copying the lines. */
export function createFiniteScan(heap: WebAssembly.Memory): FiniteScan {
  const wasm = new WasmFunction();
  const [next, end] = wasm.parameters;
  const [ends, spoilt] = [wasm.local(V128), wasm.local(V128)];
  // Two overlapping vectors cover six floats. A number less itself has no bit set, unless it is not finite.
  const checks = [0, 8].map((offset) => [
    set(ends, v128.load(offset, get(next))),
    set(spoilt, v128.or(get(spoilt), v128.sub(get(ends), get(ends)))),
  ]);
  const step = set(next, i32.add(get(next), i32.constant(ELEMENT_WORDS[KIND.line] * 4)));
  const loop = doWhile([checks, step], i32.lt(i32.sub(get(next), get(end)), i32.constant(0)));
  const module = new WebAssembly.Module(
    wasm.toModule([loop, v128.signBits(v128.not(v128.eq(get(spoilt), get(spoilt))))]),
  );
  return new WebAssembly.Instance(module, { twinloop: { heap } }).exports.run as FiniteScan;
}
