import { assetError } from '../asset-error.js';
import { type DracoLoader, decodeDraco, findDracoMeshes } from './draco.js';
import { MESHOPT, MESHOPT_KHR } from './extensions.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfAccessor, GltfBufferView } from './gltf-json.js';
import { elementSizeOf, type Numbers, readAccessor } from './read-accessor.js';

type MeshoptView = GltfBufferView & { count: number; byteStride: number; mode: string; filter?: string };

/** A file's accessors as dense arrays, whether they were interleaved, sparse or compressed. */
export class Accessors {
  private readonly converted = new Map<number, Float32Array>();

  private constructor(
    private readonly file: GltfFile,
    private readonly decoded: Numbers[],
  ) {}

  static async decode(file: GltfFile, loadDraco: DracoLoader, beginStep: () => void): Promise<Accessors> {
    const { limits, download } = file;
    const { buffers = [], bufferViews = [], accessors = [] } = file.json;
    // A meshopt file may name an uncompressed fallback too, which is not worth a download.
    const needed = new Set(bufferViews.map((view) => (packingOf(view) ?? view).buffer));
    const data = await Promise.all(
      buffers.map((_, index) => (needed.has(index) ? file.buffer(index) : new Uint8Array())),
    );

    const views = bufferViews.map((view): Uint8Array => {
      const stored = packingOf(view) ?? view;
      return file.slice(file.at(data, stored.buffer, 'buffer'), stored);
    });
    const packings = bufferViews.map(packingOf);
    const meshoptBytes = packings.reduce((sum, one) => sum + (one ? Math.abs(one.count * one.byteStride) : 0), 0);
    limits.checkDecoded(meshoptBytes);
    limits.checkDecoded(accessors.reduce((sum, one, index) => sum + bytesAsFloats(file, one, index), 0));
    const dracoMeshes = findDracoMeshes(file, views);
    const draco = dracoMeshes.size > 0 && (await download.wait('the Draco decoder', loadDraco));
    const meshopt = meshoptBytes > 0 ? await download.wait('the meshopt decoder', loadMeshopt) : undefined;

    beginStep();
    for (const [index, packing] of packings.entries()) {
      if (!packing) continue;
      const { count, byteStride, mode, filter } = packing;
      const decoded = new Uint8Array(count * byteStride);
      meshopt?.decodeGltfBuffer(decoded, count, byteStride, views[index], mode, filter);
      views[index] = decoded;
    }
    const arrays: Numbers[] = [];
    decodeDraco(file, draco, dracoMeshes, arrays);
    for (const index of accessors.keys()) arrays[index] ??= readAccessor(file, views, index);
    return new Accessors(file, arrays);
  }

  /** How many numbers each element has. */
  sizeOf(index: number): number {
    return elementSizeOf(this.file, this.file.at(this.file.json.accessors, index, 'accessor'));
  }

  countOf(index: number): number {
    const count = this.file.at(this.decoded, index, 'accessor').length / this.sizeOf(index);
    if (Number.isInteger(count)) return count;
    throw this.file.invalid(`the compressed data of accessor ${index} is of another type`);
  }

  /** The numbers as they are stored, which must come `size` to an element. */
  raw(index: number, size: number, use: string): Numbers {
    if (this.sizeOf(index) === size) return this.decoded[index];
    throw this.file.invalid(`accessor ${index} has ${this.sizeOf(index)} components, and ${use} needs ${size}`);
  }

  /** A number that is not finite is refused. With a `standIn`, it is replaced by that, and reported. */
  floats(index: number, size: number, use: string, standIn?: number): Float32Array {
    const array = this.raw(index, size, use);
    let floats = this.converted.get(index);
    if (floats) return floats;
    floats = array instanceof Float32Array ? array : new Float32Array(array);
    if (floats !== array && this.file.json.accessors?.[index].normalized) {
      const signed = array instanceof Int8Array || array instanceof Int16Array;
      const greatest = 2 ** (array.BYTES_PER_ELEMENT * 8 - Number(signed)) - 1;
      for (let at = 0; at < floats.length; at++) floats[at] = Math.max(floats[at] / greatest, -1);
    }
    let replaced = false;
    for (let at = 0; at < floats.length; at++) {
      if (Number.isFinite(floats[at])) continue;
      if (standIn === undefined) throw this.file.invalid(`${use} is ${floats[at]} in accessor ${index}`);
      floats[at] = standIn;
      replaced = true;
    }
    if (replaced) {
      const fault = `has numbers in ${use} that are not finite. They are shown as ${standIn}. Export it again.`;
      this.file.report(assetError(this.file.name, fault));
    }
    this.converted.set(index, floats);
    return floats;
  }
}

async function loadMeshopt() {
  try {
    const { MeshoptDecoder } = await import('three/examples/jsm/libs/meshopt_decoder.module.js');
    await MeshoptDecoder.ready;
    return MeshoptDecoder;
  } catch (error) {
    throw assetError('the meshopt decoder', `did not load (${error}).`, 'ASSET_FETCH_FAILED');
  }
}

function packingOf({ extensions }: GltfBufferView): MeshoptView | undefined {
  return (extensions?.[MESHOPT] ?? extensions?.[MESHOPT_KHR]) as MeshoptView | undefined;
}

function bytesAsFloats(file: GltfFile, accessor: GltfAccessor, index: number): number {
  const counts = [accessor.count, accessor.sparse ? accessor.sparse.count : 0];
  for (const count of counts) {
    if (!Number.isInteger(count) || count < 0) throw file.invalid(`accessor ${index} has a count of ${count}`);
  }
  return (counts[0] + counts[1]) * elementSizeOf(file, accessor) * Float32Array.BYTES_PER_ELEMENT;
}
