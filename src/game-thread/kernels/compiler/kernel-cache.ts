import type { Heap } from '../../../shared/heap.js';
import type { Vitals } from '../../../shared/vitals.js';

/** Runs over the particles from `start` up to `end`, and returns the end of those that are left. */
export type Kernel = (block: number, start: number, end: number) => number;

/** Kernels that nothing runs are kept up to this many, so that a one-shot effect is not compiled for each shot. */
const MAX_UNUSED_KERNELS = 48;

const caches = new WeakMap<Heap, KernelCache>();
const keys = new WeakMap<Uint8Array, string>();

/**
 * A world's kernels, compiled once for each structure. Every number of an effect lives in its block and not in the
 * code, so effects that differ only in numbers have the same bytes.
 */
export class KernelCache {
  private readonly entries = new Map<string, { kernel: Kernel; users: number }>();
  /** From the one that has been unused for longest. */
  private readonly unused = new Set<string>();

  private constructor(
    private readonly heap: Heap,
    private readonly vitals: Vitals,
  ) {}

  static of({ heap, vitals }: { heap: Heap; vitals: Vitals }): KernelCache {
    const cache = caches.get(heap) ?? new KernelCache(heap, vitals);
    caches.set(heap, cache);
    return cache;
  }

  acquire(code: Uint8Array<ArrayBuffer>): Kernel {
    const key = keyOf(code);
    let entry = this.entries.get(key);
    if (!entry) {
      const instance = new WebAssembly.Instance(new WebAssembly.Module(code), { twinloop: { heap: this.heap.memory } });
      entry = { kernel: instance.exports.run as Kernel, users: 0 };
      this.entries.set(key, entry);
      this.vitals.add('kernels', 1);
    }
    entry.users++;
    this.unused.delete(key);
    return entry.kernel;
  }

  release(code: Uint8Array): void {
    const key = keyOf(code);
    const entry = this.entries.get(key);
    if (!entry || --entry.users > 0 || this.unused.add(key).size <= MAX_UNUSED_KERNELS) return;
    const [oldest] = this.unused;
    this.unused.delete(oldest);
    this.entries.delete(oldest);
    this.vitals.add('kernels', -1);
  }
}

function keyOf(code: Uint8Array): string {
  const key = keys.get(code) ?? code.join();
  keys.set(code, key);
  return key;
}
