import { show } from '../../../shared/check.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfAccessor, GltfRange } from './gltf-json.js';

const ARRAY_TYPES = {
  5120: Int8Array,
  5121: Uint8Array,
  5122: Int16Array,
  5123: Uint16Array,
  5125: Uint32Array,
  5126: Float32Array,
};
const ELEMENT_SIZES = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT2: 4, MAT3: 9, MAT4: 16 };

export type Numbers = InstanceType<(typeof ARRAY_TYPES)[keyof typeof ARRAY_TYPES]>;

export function arrayTypeOf(
  file: GltfFile,
  componentType: number,
): { new (buffer: ArrayBuffer): Numbers; BYTES_PER_ELEMENT: number } {
  if (Object.hasOwn(ARRAY_TYPES, componentType)) return ARRAY_TYPES[componentType as keyof typeof ARRAY_TYPES];
  throw file.invalid(`an accessor has the component type ${show(componentType)}`);
}

export function elementSizeOf(file: GltfFile, { type }: GltfAccessor): number {
  if (Object.hasOwn(ELEMENT_SIZES, type)) return ELEMENT_SIZES[type as keyof typeof ELEMENT_SIZES];
  throw file.invalid(`an accessor has the type ${show(type)}`);
}

/** A dense copy of an accessor, which may be interleaved or sparse. `views` holds the bytes of each buffer view. */
export function readAccessor(file: GltfFile, views: Uint8Array[], index: number): Numbers {
  const read = ({ bufferView, byteOffset }: GltfRange, count: number, size: number, componentType: number) => {
    const ArrayType = arrayTypeOf(file, componentType);
    const width = size * ArrayType.BYTES_PER_ELEMENT;
    const dense = new Uint8Array(count * width);
    if (bufferView === undefined) return new ArrayType(dense.buffer);
    const bytes = file.at(views, bufferView, 'buffer view');
    const stride = file.json.bufferViews?.[bufferView].byteStride || width;
    const start = byteOffset ?? 0;
    const end = start + (count - 1) * stride + width;
    const isInside = [start, stride].every((value) => Number.isInteger(value) && value >= 0) && end <= bytes.length;
    if (!isInside) throw file.invalid(`accessor ${index} runs past its data`);
    if (stride === width) dense.set(bytes.subarray(start, end));
    else {
      for (let from = start, to = 0; to < dense.length; from += stride) {
        for (let byte = 0; byte < width; byte++) dense[to++] = bytes[from + byte];
      }
    }
    return new ArrayType(dense.buffer);
  };
  const accessor = file.at(file.json.accessors, index, 'accessor');
  const { count, componentType, sparse } = accessor;
  const size = elementSizeOf(file, accessor);
  const array = read(accessor, count, size, componentType);
  if (!sparse) return array;
  const places = read(sparse.indices, sparse.count, 1, sparse.indices.componentType);
  if (places.some((place) => !(place >= 0 && place < count))) {
    throw file.invalid(`accessor ${index} has a sparse index outside its ${count} elements`);
  }
  const values = read(sparse.values, sparse.count, size, componentType);
  for (let at = 0; at < values.length; at++) array[places[Math.floor(at / size)] * size + (at % size)] = values[at];
  return array;
}
