import type { Config, Node, Yoga } from 'yoga-layout/load';
import { loadBreakRules } from '../text/break-opportunities.js';

let engine: { yoga: Yoga; config: Config } | undefined;
let loading: Promise<void> | undefined;

export const isYogaLoaded = (): boolean => engine !== undefined;

/**
 * Downloads and compiles the layout engine, with the rules by which it wraps text, once for the thread. After a
 * failure, the next call tries again.
 */
export function loadYoga(): Promise<void> {
  // The package's main entry has a top-level await, which not every bundler can put in a worker.
  loading ??= Promise.all([import('yoga-layout/load'), loadBreakRules()])
    .then(([module]) => withoutFetch(module.loadYoga))
    .then(
      (yoga) => {
        const config = yoga.Config.create();
        // Yoga's own rounding moves nodes without saying so.
        config.setPointScaleFactor(0);
        engine = { yoga, config };
      },
      (cause) => {
        loading = undefined;
        throw cause;
      },
    );
  return loading;
}

export function createYogaNode(): Node {
  const { yoga, config } = engine as NonNullable<typeof engine>;
  return yoga.Node.create(config);
}

/**
 * Yoga fetches its WebAssembly from a data: URL, which a strict content security policy reports as a violation.
 * If it finds no `fetch` as it starts, it decodes the URL itself.
 */
function withoutFetch<Result>(start: () => Result): Result {
  const { fetch } = globalThis;
  Object.assign(globalThis, { fetch: undefined });
  try {
    return start();
  } finally {
    Object.assign(globalThis, { fetch });
  }
}
