import { invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';

/** Plain JavaScript would drop the 2 of `lifetime(1, 2)` without a word. */
export function refuseExtra(owner: string, extra: readonly unknown[]): void {
  if (extra.length === 0) return;
  const remedy = 'Give range(from, to) for a random value, or one array for a vector, a colour or a curve.';
  throw new TwinloopError('INVALID_ARGUMENT', `${owner}() takes one value. ${remedy}`);
}

/** Joins a module's first argument to its options. Spreading would drop the 20 of `burst(10, 20)`. */
export function withOptions<First, Options>(owner: string, first: First, options: Options): First & Options {
  if (typeof options === 'object') return { ...options, ...first };
  throw invalid(`the second argument of ${owner}()`, 'its options (for a random value, give range(from, to))', options);
}
