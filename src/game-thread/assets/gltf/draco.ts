import { groupBy } from '../../../shared/group-by.js';
import { DRACO } from './extensions.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfPrimitive } from './gltf-json.js';
import { arrayTypeOf, type Numbers } from './read-accessor.js';

/** Gives Draco's decoder, which is started in one way in a browser and in another in Node. */
export type DracoLoader = () => Promise<unknown>;

// biome-ignore lint/suspicious/noExplicitAny: the decoder is generated code, and comes with no types.
type Draco = any;

interface Packing {
  bufferView: number;
  attributes: Record<string, number>;
}

const METADATA_FLAG = 0x8000;
const EDGEBREAKER = 1;
/** Three corners, each with an index and a place in the decoder's tables. */
const BYTES_PER_FACE = 24;
/** The decoder's names for glTF's component types. */
const DATA_TYPES: Record<number, string> = {
  5120: 'DT_INT8',
  5121: 'DT_UINT8',
  5122: 'DT_INT16',
  5123: 'DT_UINT16',
  5125: 'DT_UINT32',
  5126: 'DT_FLOAT32',
};
const UNSIGNED_INT = 5125;

const packingOf = ({ extensions }: GltfPrimitive) => extensions?.[DRACO] as Packing;

/** The compressed primitives by their buffer view, once their headers show that they fit. */
export function findDracoMeshes(file: GltfFile, views: Uint8Array[]): Map<Uint8Array, GltfPrimitive[]> {
  const all = (file.json.meshes ?? []).flatMap(({ primitives }) => primitives);
  const meshes = groupBy(all.filter(packingOf), (one) => file.at(views, packingOf(one).bufferView, 'buffer view'));
  file.limits.checkDecoded([...meshes.keys()].reduce((sum, bytes) => sum + dracoSizeOf(bytes), 0));
  return meshes;
}

/** Decodes the accessors of compressed primitives into `arrays`. */
export function decodeDraco(
  file: GltfFile,
  draco: Draco,
  meshes: Map<Uint8Array, GltfPrimitive[]>,
  arrays: Numbers[],
): void {
  let total = 0;
  const take = (index: number, componentType: number, length: number, write: (bytes: number, at: number) => void) => {
    const ArrayType = arrayTypeOf(file, componentType);
    const bytes = length * ArrayType.BYTES_PER_ELEMENT;
    total += bytes;
    file.limits.checkDecoded(total);
    const pointer = draco._malloc(bytes);
    write(bytes, pointer);
    arrays[index] = new ArrayType(draco.HEAPU8.buffer.slice(pointer, pointer + bytes));
    draco._free(pointer);
  };
  for (const [bytes, primitives] of meshes) {
    const [decoder, buffer, mesh] = [new draco.Decoder(), new draco.DecoderBuffer(), new draco.Mesh()];
    try {
      buffer.Init(bytes, bytes.length);
      if (!decoder.DecodeBufferToMesh(buffer, mesh).ok()) throw file.invalid('one of its Draco meshes does not decode');
      for (const primitive of primitives) {
        const { attributes, indices } = primitive;
        for (const [semantic, id] of Object.entries(packingOf(primitive).attributes)) {
          const index = attributes[semantic];
          const { componentType } = file.at(file.json.accessors, index, 'accessor');
          const attribute = decoder.GetAttributeByUniqueId(mesh, id);
          if (!attribute.ptr) throw file.invalid(`one of its Draco meshes lacks its ${semantic}`);
          if (arrays[index]) continue;
          take(index, componentType, mesh.num_points() * attribute.num_components(), (size, at) =>
            decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, draco[DATA_TYPES[componentType]], size, at),
          );
        }
        if (indices === undefined || arrays[indices]) continue;
        take(indices, UNSIGNED_INT, mesh.num_faces() * 3, (size, at) =>
          decoder.GetTrianglesUInt32Array(mesh, size, at),
        );
      }
    } finally {
      for (const object of [mesh, buffer, decoder]) draco.destroy(object);
    }
  }
}

/**
 * The least that a Draco mesh takes to decode, by its own header: its accessors may state any count. It is 0 where
 * metadata comes before the counts.
 */
function dracoSizeOf(bytes: Uint8Array): number {
  const [method, flags] = [bytes[8], bytes[9] | (bytes[10] << 8)];
  if (String.fromCharCode(...bytes.subarray(0, 5)) !== 'DRACO' || flags & METADATA_FLAG) return 0;
  let at = method === EDGEBREAKER ? 12 : 11;
  const readVarint = () => {
    let value = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      value += (bytes[at] & 0x7f) * 2 ** shift;
      if (!(bytes[at++] & 0x80)) break;
    }
    return value;
  };
  const [first, second] = [readVarint(), readVarint()];
  const [faces, vertices] = method === EDGEBREAKER ? [second, first] : [first, second];
  return faces * BYTES_PER_FACE + vertices * 3 * Float32Array.BYTES_PER_ELEMENT;
}
