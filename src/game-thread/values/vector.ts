import { invalid } from '../../shared/check.js';

type Point = { readonly x: number; readonly y: number; readonly z: number };

/** A tuple, or anything with `x`, `y` and `z`. */
export type VectorLike = readonly number[] | Point;

/** Checks a vector argument and writes it to `target` from `offset`. It allocates nothing. */
export function readVector<Target extends { [index: number]: number }>(
  name: string,
  vector: VectorLike,
  target: Target,
  offset = 0,
): Target {
  // No `?.` here: a number that might have been `undefined` is boxed, which made garbage in every call.
  if (typeof vector !== 'object' || vector === null) throw notAVector(name, vector);
  const isTuple = (vector as number[]).length === 3;
  const x = isTuple ? (vector as number[])[0] : (vector as Point).x;
  const y = isTuple ? (vector as number[])[1] : (vector as Point).y;
  const z = isTuple ? (vector as number[])[2] : (vector as Point).z;
  if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z))) throw notAVector(name, vector);
  target[offset] = x;
  target[offset + 1] = y;
  target[offset + 2] = z;
  return target;
}

export function toTuple(name: string, vector: VectorLike): [number, number, number] {
  return readVector<[number, number, number]>(name, vector, [0, 0, 0]);
}

function notAVector(name: string, vector: unknown) {
  const { x, y, z } = Object(vector);
  return invalid(name, 'three finite numbers, as [x, y, z] or { x, y, z }', x === undefined ? vector : [x, y, z]);
}
