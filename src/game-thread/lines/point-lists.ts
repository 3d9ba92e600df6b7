import { invalid } from '../../shared/check.js';
import { readVector, type VectorLike } from '../values/vector.js';

export type Floats = Float32Array | Float64Array;

/** Vectors, or three floats for each. */
export type PointList = readonly VectorLike[] | Floats;

/** Checks that `values` are finite and come in groups of `width`, and returns the number of groups. */
export function checkFloats(name: string, values: Floats, width: number): number {
  if (!(values instanceof Float32Array || values instanceof Float64Array)) {
    throw invalid(name, 'a Float32Array or a Float64Array', values);
  }
  const { length } = values;
  if (length % width !== 0) throw invalid(`the length of ${name}`, `a multiple of ${width}`, length);
  for (let at = 0; at < length; at++) {
    if (!Number.isFinite(values[at])) throw invalid(`${name}[${at}]`, 'a finite number', values[at]);
  }
  return length / width;
}

/** Checks the points and copies them to the start of `target`. Returns their number. */
export function readPoints(name: string, points: PointList, target: number[]): number {
  if (Array.isArray(points)) {
    for (let index = 0; index < points.length; index++) readVector(name, points[index], target, index * 3);
    return points.length;
  }
  const count = checkFloats(name, points as Floats, 3);
  for (let at = 0; at < points.length; at++) target[at] = points[at] as number;
  return count;
}

/** Checks the arrays of `segments`. Returns the channels of each colour, or 0. */
export function checkSegments(ends: Floats, colors: Floats | undefined): number {
  const lineCount = checkFloats('ends', ends, 6);
  if (colors === undefined) return 0;
  const length = checkFloats('colors', colors, 1);
  const channels = length === lineCount * 4 ? 4 : 3;
  if (length !== lineCount * channels) throw invalid('the length of colors', `3 or 4 times ${lineCount}`, length);
  for (let at = 0; at < length; at++) {
    if (colors[at] < 0 || (at % channels === 3 && colors[at] > 1)) {
      throw invalid(`colors[${at}]`, 'at least 0, and for an alpha at most 1', colors[at]);
    }
  }
  return channels;
}
