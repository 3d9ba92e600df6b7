import type { UserData } from '../user-data.js';

export const MODEL_PROXY = 'model';

/** The formats that vertices have, whatever the file had. The names are three's. */
export interface VertexAttributes {
  readonly position: Float32Array;
  /** Without it, the primitive is shaded flat, as glTF asks. */
  readonly normal?: Float32Array;
  readonly tangent?: Float32Array;
  readonly uv?: Float32Array;
  readonly uv1?: Float32Array;
  readonly uv2?: Float32Array;
  readonly uv3?: Float32Array;
  /** Linear RGBA. */
  readonly color?: Float32Array;
  /** Indices into the joints of the part's skin. */
  readonly skinIndex?: Uint16Array;
  /** Each vertex's four add up to 1. */
  readonly skinWeight?: Float32Array;
}

export const ATTRIBUTE_SIZES: Readonly<Record<keyof VertexAttributes, number>> = {
  position: 3,
  normal: 3,
  tangent: 4,
  uv: 2,
  uv1: 2,
  uv2: 2,
  uv3: 2,
  color: 4,
  skinIndex: 4,
  skinWeight: 4,
};

/** Offsets from the primitive's own vertices. All targets of a primitive have a `normal`, or none has. */
export interface MorphTarget {
  readonly name: string;
  readonly position: Float32Array;
  readonly normal?: Float32Array;
}

/** Vertices in the order of their source. Strips, fans and loops have become lists. */
export interface Primitive {
  readonly mode: 'triangles' | 'lines' | 'points';
  readonly vertexCount: number;
  readonly attributes: VertexAttributes;
  readonly index: Uint16Array | Uint32Array;
  readonly morphTargets: readonly MorphTarget[];
  /** The box round `position`, before any pose: least x, y, z, then greatest. */
  readonly box: readonly number[];
}

/** A node at rest. A parent comes before its children. */
export interface ModelNode {
  readonly name: string;
  /** -1 for a root. */
  readonly parent: number;
  readonly position: readonly number[];
  readonly quaternion: readonly number[];
  readonly scale: readonly number[];
  /** One for each morph target of the node's parts. */
  readonly weights: readonly number[];
  /** Only on a node whose visibility the file states or animates. */
  readonly visible?: boolean;
  /** Its `extras`, over those of its mesh. The render thread does not get them. */
  readonly userData?: Readonly<UserData>;
}

export interface ModelSkin {
  /** Node indices. */
  readonly joints: readonly number[];
  /** A column-major matrix for each joint. */
  readonly inverseBinds: Float32Array;
}

/** One thing to draw. Each field is an index into the model's list of that name. */
export interface ModelPart {
  readonly node: number;
  readonly primitive: number;
  readonly material: number;
  /** -1 for a rigid part, which follows its node. A skinned part follows its joints alone. */
  readonly skin: number;
}

export interface ModelLod {
  /** Everything that is drawn at this level. */
  readonly parts: readonly ModelPart[];
  /** The level is drawn while the model's diameter is at least this share of the view's height. The last has 0. */
  readonly screenSize: number;
}

/** What both threads know of a model. It never changes. */
export interface ModelData {
  readonly name: string;
  readonly nodes: readonly ModelNode[];
  readonly primitives: readonly Primitive[];
  readonly skins: readonly ModelSkin[];
  /** From the finest to the coarsest. There is at least one. */
  readonly lods: readonly ModelLod[];
  /** Each node's column-major matrix in the model's space, at rest. */
  readonly restMatrices: Float64Array;
}
