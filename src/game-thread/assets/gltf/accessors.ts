import { Accessor, type GLTF, Logger, WebIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { assetError } from '../asset-error.js';
import { dracoSizeOf } from './draco-size.js';
import { DRACO, MESHOPT, MESHOPT_KHR } from './extensions.js';
import type { GltfFile } from './gltf-file.js';

type Numbers = NonNullable<ReturnType<Accessor['getArray']>>;
type DracoModule = { _malloc(bytes: number): number };
type MeshoptView = GLTF.IBufferView & { count: number; byteStride: number };

/** Gives Draco's decoder, which is started in one way in a browser and in another in Node. */
export type DracoLoader = () => Promise<unknown>;

/** A file's accessors as dense arrays, whether they were interleaved, sparse or compressed. */
export class Accessors {
  private readonly converted = new Map<number, Float32Array>();

  private constructor(
    private readonly file: GltfFile,
    private readonly decoded: Accessor[],
  ) {}

  static async decode(file: GltfFile, loadDraco: DracoLoader, beginStep: () => void): Promise<Accessors> {
    const { limits, download } = file;
    const { buffers = [], bufferViews = [], accessors = [] } = file.json;
    // A meshopt file may name an uncompressed fallback too, which is not worth a download.
    const needed = new Set(bufferViews.map((view) => (packingOf(view) ?? view).buffer));
    const data = await Promise.all(
      buffers.map((_, index) => (needed.has(index) ? file.buffer(index) : new Uint8Array())),
    );

    let decodedBytes = 0;
    const views = bufferViews.map((view) => {
      const packed = packingOf(view);
      const stored = packed ?? view;
      file.slice(file.at(data, stored.buffer, 'buffer'), stored);
      if (!packed) return view;
      decodedBytes += Math.abs(packed.count * packed.byteStride);
      return { ...view, byteLength: packed.count * packed.byteStride, extensions: { [MESHOPT]: packed } };
    });
    limits.checkDecoded(decodedBytes);
    limits.checkDecoded(accessors.reduce((sum, one, index) => sum + checkAccessor(file, one, index, views), 0));

    const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
    io.registerExtensions([KHRDracoMeshCompression, EXTMeshoptCompression]);
    const extensionsUsed: string[] = [];
    const compressed = dracoPrimitivesOf(file, data);
    if (compressed.length > 0) {
      extensionsUsed.push(DRACO);
      const decoder = await download.wait('the Draco decoder', loadDraco);
      io.registerDependencies({ 'draco3d.decoder': metered(file, decoder as DracoModule) });
    }
    if (decodedBytes > 0) {
      extensionsUsed.push(MESHOPT);
      io.registerDependencies({ 'meshopt.decoder': await download.wait('the meshopt decoder', loadMeshopt) });
    }

    beginStep();
    // The library sees only the data. Its graph of nodes and channels would be slow to build, and hides cycles.
    const document = await io.readJSON({
      json: {
        asset: { version: '2.0' },
        extensionsUsed,
        buffers: data.map(({ length }, index) => ({ byteLength: length, uri: `buffer${index}` })),
        bufferViews: views,
        accessors,
        meshes: compressed.map((primitive) => ({ primitives: [primitive] })),
      },
      resources: Object.fromEntries(data.map((bytes, index) => [`buffer${index}`, bytes])),
    });
    return new Accessors(file, document.getRoot().listAccessors());
  }

  /** How many numbers each element has. */
  sizeOf(index: number): number {
    return this.file.at(this.decoded, index, 'accessor').getElementSize();
  }

  countOf(index: number): number {
    const count = this.file.at(this.decoded, index, 'accessor').getCount();
    if (Number.isInteger(count)) return count;
    throw this.file.invalid(`the compressed data of accessor ${index} is of another type`);
  }

  /** The numbers as they are stored, which must come `size` to an element. */
  raw(index: number, size: number, use: string): Numbers {
    if (this.sizeOf(index) === size) return this.decoded[index].getArray() as Numbers;
    throw this.file.invalid(`accessor ${index} has ${this.sizeOf(index)} components, and ${use} needs ${size}`);
  }

  /** A number that is not finite is refused. With a `standIn`, it is replaced by that, and reported. */
  floats(index: number, size: number, use: string, standIn?: number): Float32Array {
    const array = this.raw(index, size, use);
    let floats = this.converted.get(index);
    if (floats) return floats;
    floats = array instanceof Float32Array ? array : new Float32Array(array);
    if (floats !== array && this.decoded[index].getNormalized()) {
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

async function loadMeshopt(): Promise<unknown> {
  try {
    const { MeshoptDecoder } = await import('three/examples/jsm/libs/meshopt_decoder.module.js');
    await MeshoptDecoder.ready;
    return MeshoptDecoder;
  } catch (error) {
    throw assetError('the meshopt decoder', `did not load (${error}).`, 'ASSET_FETCH_FAILED');
  }
}

/** The distinct compressed primitives, once their headers show that they fit. */
function dracoPrimitivesOf(file: GltfFile, data: Uint8Array<ArrayBuffer>[]): GLTF.IMeshPrimitive[] {
  const distinct = new Map<string, GLTF.IMeshPrimitive>();
  const views = new Set<GLTF.IBufferView>();
  for (const { attributes, indices, extensions } of (file.json.meshes ?? []).flatMap(({ primitives }) => primitives)) {
    const packing = extensions?.[DRACO] as { bufferView: number } | undefined;
    if (!packing) continue;
    const primitive = { attributes, indices, extensions: { [DRACO]: packing } };
    distinct.set(JSON.stringify(primitive), primitive);
    views.add(file.at(file.json.bufferViews, packing.bufferView, 'buffer view'));
  }
  file.limits.checkDecoded([...views].reduce((sum, view) => sum + dracoSizeOf(file.slice(data[view.buffer], view)), 0));
  return [...distinct.values()];
}

/** Each array that is taken out of the decoder passes through `_malloc`, at its true size. */
function metered(file: GltfFile, decoder: DracoModule): DracoModule {
  let total = 0;
  const _malloc = (bytes: number) => {
    total += bytes;
    file.limits.checkDecoded(total);
    return decoder._malloc(bytes);
  };
  return Object.assign(Object.create(decoder), { _malloc });
}

function packingOf({ extensions }: GLTF.IBufferView): MeshoptView | undefined {
  return (extensions?.[MESHOPT] ?? extensions?.[MESHOPT_KHR]) as MeshoptView | undefined;
}

/** Checks that an accessor lies inside its buffer views, and returns its size as floats. */
function checkAccessor(file: GltfFile, accessor: GLTF.IAccessor, index: number, views: GLTF.IBufferView[]): number {
  const { count, sparse } = accessor;
  const size = Accessor.getElementSize(accessor.type);
  const bytes = size * Accessor.getComponentSize(accessor.componentType);
  const checkRange = (range: { bufferView?: number; byteOffset?: number }, elements: number, elementBytes: number) => {
    if (!Number.isInteger(elements) || elements < 0) throw file.invalid(`accessor ${index} has a count of ${elements}`);
    // Written out, because the library gives a sparse range with no offset that of its accessor.
    range.byteOffset ??= 0;
    if (range.bufferView === undefined) return;
    const view = file.at(views, range.bufferView, 'buffer view');
    view.byteStride ||= undefined;
    const end = range.byteOffset + (elements - 1) * (view.byteStride ?? elementBytes) + elementBytes;
    if (!(range.byteOffset >= 0 && end <= view.byteLength)) throw file.invalid(`accessor ${index} runs past its data`);
  };
  checkRange(accessor, count, bytes);
  if (sparse) {
    checkRange(sparse.indices, sparse.count, Accessor.getComponentSize(sparse.indices.componentType));
    checkRange(sparse.values, sparse.count, bytes);
  }
  return (count + (sparse?.count ?? 0)) * size * Float32Array.BYTES_PER_ELEMENT;
}
