const KEPT_LENGTH = 2 ** 14;

/** The array itself if it holds `length` and is not far too long, and otherwise an empty one with room to grow. */
export function withRoom<List extends Float32Array | Int32Array | Uint32Array>(array: List, length: number): List {
  if (length <= array.length && array.length <= Math.max(length * 8, KEPT_LENGTH)) return array;
  return new (array.constructor as new (length: number) => List)(length * 2);
}
