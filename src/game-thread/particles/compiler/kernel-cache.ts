import type { Heap } from '../../../shared/heap.js';
import type { Vitals } from '../../../shared/vitals.js';

/** Runs over the particles from `start` up to `end`, and returns the end of those that are left. */
export type Kernel = (block: number, start: number, end: number) => number;

const kernelsByHeap = new WeakMap<Heap, { byCode: WeakMap<Uint8Array, Kernel>; byText: Map<string, Kernel> }>();

/**
 * Compiles encoded kernels, once for each structure. Every number of an effect lives in its block and not in the code,
 * so effects that differ only in numbers have the same bytes.
 */
export function loadKernel(code: Uint8Array<ArrayBuffer>, heap: Heap, vitals: Vitals): Kernel {
  const kernels = kernelsByHeap.get(heap) ?? { byCode: new WeakMap(), byText: new Map() };
  kernelsByHeap.set(heap, kernels);
  let kernel = kernels.byCode.get(code);
  if (kernel) return kernel;
  const text = code.join();
  kernel = kernels.byText.get(text);
  if (!kernel) {
    const instance = new WebAssembly.Instance(new WebAssembly.Module(code), { twinloop: { heap: heap.memory } });
    kernel = instance.exports.run as Kernel;
    kernels.byText.set(text, kernel);
    vitals.add('kernels', 1);
  }
  kernels.byCode.set(code, kernel);
  return kernel;
}
