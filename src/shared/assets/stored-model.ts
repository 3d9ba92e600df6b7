import type { HeapViews } from '../heap-views.js';
import type { ModelData } from './model-data.js';

const ARRAY_TYPES = { Uint16Array, Uint32Array, Float32Array, Float64Array };

export type ModelArray = Uint16Array | Uint32Array | Float32Array | Float64Array;

/** Where an array lies in the heap. */
export type StoredArray = [type: keyof typeof ARRAY_TYPES, pointer: number, length: number];

/** A model's description for its proxy: `ModelData`, with an index into `arrays` in place of each typed array. */
export interface StoredModel {
  data: unknown;
  arrays: StoredArray[];
}

export function describeArray(array: ModelArray, pointer: number): StoredArray {
  return [array[Symbol.toStringTag], pointer, array.length];
}

export function viewArray(heap: HeapViews, [type, pointer, length]: StoredArray): ModelArray {
  heap.cover(pointer + length * ARRAY_TYPES[type].BYTES_PER_ELEMENT);
  return new ARRAY_TYPES[type](heap.u8.buffer as ArrayBuffer, pointer, length);
}

/** Copies a model's structure with something else in place of each array. An array that is shared is replaced once. */
export function replaceArrays<From = ModelArray>(data: ModelData, replace: (array: From) => unknown): ModelData {
  const replaced = new Map<unknown, unknown>();
  const swap = <Value>(array: Value): Value => {
    if (array !== undefined && !replaced.has(array)) replaced.set(array, replace(array as unknown as From));
    return replaced.get(array) as Value;
  };
  return {
    name: data.name,
    nodes: data.nodes,
    lods: data.lods,
    restMatrices: swap(data.restMatrices),
    skins: data.skins.map((skin) => ({ ...skin, inverseBinds: swap(skin.inverseBinds) })),
    primitives: data.primitives.map((primitive) => ({
      ...primitive,
      index: swap(primitive.index),
      attributes: Object.fromEntries(
        Object.entries(primitive.attributes).map(([name, array]) => [name, swap(array)]),
      ) as never,
      morphTargets: primitive.morphTargets.map(({ name, position, normal }) => ({
        name,
        position: swap(position),
        normal: swap(normal),
      })),
    })),
  };
}
