import { invalid } from '../../shared/check.js';

/** A tuple, or anything with `x`, `y` and `z`. */
export type VectorLike = readonly number[] | { readonly x: number; readonly y: number; readonly z: number };

/** Checks a vector argument and writes it to `target` from `offset`. It allocates nothing. */
export function readVector<Target extends { [index: number]: number }>(
  name: string,
  vector: VectorLike,
  target: Target,
  offset = 0,
): Target {
  const object = vector as { x?: number; y?: number; z?: number; length?: number } | undefined;
  const isTuple = object?.length === 3;
  const x = isTuple ? (vector as number[])[0] : object?.x;
  const y = isTuple ? (vector as number[])[1] : object?.y;
  const z = isTuple ? (vector as number[])[2] : object?.z;
  if (!(Number.isFinite(x) && Number.isFinite(y) && Number.isFinite(z))) {
    throw invalid(name, 'three finite numbers, as [x, y, z] or { x, y, z }', x === undefined ? vector : [x, y, z]);
  }
  target[offset] = x as number;
  target[offset + 1] = y as number;
  target[offset + 2] = z as number;
  return target;
}

export function toTuple(name: string, vector: VectorLike): [number, number, number] {
  return readVector<[number, number, number]>(name, vector, [0, 0, 0]);
}
