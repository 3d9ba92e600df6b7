// The parts of glTF's JSON that are read. A file may hold anything in their place, so readers check what they use.

export interface Entry {
  name?: string;
  extensions?: Record<string, unknown>;
  extras?: unknown;
}

export interface GltfJson extends Entry {
  asset: { version: string };
  extensionsRequired?: string[];
  buffers?: { uri?: string }[];
  bufferViews?: GltfBufferView[];
  accessors?: GltfAccessor[];
  scene?: number;
  scenes?: (Entry & { nodes?: number[] })[];
  nodes?: GltfNode[];
  meshes?: GltfMesh[];
  cameras?: Entry[];
  skins?: { joints: number[]; inverseBindMatrices?: number }[];
  materials?: (Entry & {
    alphaMode?: string;
    alphaCutoff?: number;
    doubleSided?: boolean;
    pbrMetallicRoughness?: object;
  })[];
  textures?: (Entry & { sampler?: number })[];
  samplers?: Partial<Record<'wrapS' | 'wrapT' | 'magFilter' | 'minFilter', number>>[];
  images?: { uri?: string; bufferView?: number }[];
  animations?: (Entry & {
    channels?: GltfChannel[];
    samplers?: { input: number; output: number; interpolation?: string }[];
  })[];
}

export type GltfMaterial = NonNullable<GltfJson['materials']>[number];
export type GltfTextureInfo = Entry & { index: number; texCoord?: number };
export type GltfBufferView = Entry & { buffer: number; byteOffset?: number; byteLength: number; byteStride?: number };
export type GltfRange = { bufferView?: number; byteOffset?: number };
export type GltfMesh = Entry & { primitives: GltfPrimitive[]; weights?: number[] };
export type GltfChannel = { sampler: number; target: Entry & { node?: number; path: string } };
export type GltfNode = Entry &
  Partial<Record<'children' | 'matrix' | 'translation' | 'rotation' | 'scale' | 'weights', number[]>> &
  Partial<Record<'mesh' | 'skin' | 'camera', number>>;

export interface GltfAccessor extends GltfRange {
  type: string;
  componentType: number;
  count: number;
  normalized?: boolean;
  sparse?: { count: number; indices: GltfRange & { componentType: number }; values: GltfRange };
}

export interface GltfPrimitive extends Entry {
  attributes: Record<string, number>;
  targets?: Record<string, number>[];
  indices?: number;
  material?: number;
  mode?: number;
}
