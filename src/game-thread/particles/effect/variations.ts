import { checkNumber, invalid, withDefaults } from '../../../shared/check.js';
import { constant, type Float, fromNodes, type Numeric, Vec3 } from '../../kernels/expression/values.js';
import type { ColorLike } from '../../values/color.js';
import { type FloatInput, float, Variation } from './inputs.js';

/** Each key costs a few instructions for every particle. */
const MAX_CURVE_KEYS = 64;

/** A random value between two others, which a particle keeps for life. A vector's components are drawn apart. */
export function range<From, To>(
  from: From | Variation<From>,
  to: To | Variation<To>,
  ...extra: []
): Variation<From | To> {
  if (extra.length > 0) throw invalid('the arguments of range()', 'two values', [from, to, ...extra]);
  const build: Variation['build'] = (read, _p, { random }) => {
    const first = read(from);
    const amounts = first instanceof Vec3 ? [random(), random(), random()] : [random()];
    return first.mix(read(to), fromNodes(amounts.flatMap((amount) => amount.nodes)));
  };
  return new Variation('range', [from, to] as (From | To)[], build, ([first, last]) => range<From, To>(first, last));
}

/** Values at even steps from 0 to 1, or `[position, value]` pairs in rising order. */
export type CurveKeys<Key> = readonly (Key | Variation<Key>)[] | readonly (readonly [number, Key | Variation<Key>])[];

export interface CurveOptions {
  /** What the keys' positions are measured in. By default the share of its life that a particle has lived. */
  over?: FloatInput;
}

/**
 * Runs in straight lines from key to key, and holds the first and the last beyond them.
 *
 * @example
 * curve([0, 1, 0]);
 * curve([[0, 0.1], [20, 1]], { over: (p) => p.speed });
 */
export function curve<Key>(keys: CurveKeys<Key>, options: CurveOptions = {}): Variation<Key> {
  const { over } = withDefaults('curve()', options, {}, ['over']);
  if (!Array.isArray(keys) || keys.length < 1 || keys.length > MAX_CURVE_KEYS) {
    throw invalid("a curve's keys", `an array of 1 to ${MAX_CURVE_KEYS}`, keys);
  }
  const paired = keys.every((key) => Array.isArray(key) && key.length === 2);
  const values: Key[] = keys.map((key) => (paired ? key[1] : key));
  const positions: number[] = keys.map((key, index) => (paired ? key[0] : index / Math.max(keys.length - 1, 1)));
  for (const [index, position] of positions.entries()) {
    checkNumber(`the position of a curve's key ${index}`, position, { min: positions[index - 1] });
  }
  const build: Variation['build'] = (read, p) => {
    const at = over === undefined ? p.progress : float(over);
    const points = values.map((value) => read(value));
    const shareOf = (index: number): Float => {
      const [start, end] = [positions[index], positions[index + 1]];
      if (paired || over !== undefined) {
        // Two keys in one place make a step, as a segment too short to see.
        const from = Math.fround(Math.min(start, end - Math.max(Math.abs(end) * 2 ** -22, 1e-30)));
        return at
          .sub(from)
          .mul(1 / (Math.fround(end) - from))
          .clamp(constant(0), constant(1));
      }
      // Progress is between 0 and 1 as it is.
      const share = at.sub(constant(start)).mul(constant(keys.length - 1));
      const raised = start > 0 ? share.max(constant(0)) : share;
      return end < 1 ? raised.min(constant(1)) : raised;
    };
    const addSegment = (sum: Numeric, point: Numeric, index: number) =>
      sum.add(point.sub(points[index]).mul(shareOf(index)));
    return points.slice(1).reduce(addSegment, points[0]);
  };
  const rebuild = (next: readonly Key[]) =>
    curve<Key>(paired ? next.map((key, index) => [positions[index], key] as const) : next, options);
  return new Variation('curve', values, build, rebuild);
}

/** A curve of colours, mixed in linear light. */
export function gradient(keys: CurveKeys<ColorLike>, options?: CurveOptions): Variation<ColorLike> {
  return curve(keys, options);
}
