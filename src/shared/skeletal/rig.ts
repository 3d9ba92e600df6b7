import type { ModelData, ModelPart } from '../assets/model-data.js';
import { defineLayout, roundUp } from '../layout.js';
import { groupParts, isMirroredAtRest, originOf } from '../meshes/model-parts.js';

/** The floats that start a frame. Its palette and its morph weights follow. */
export const POSE_HEADER = defineLayout({
  time: 1,
  /** No vertex is further than this from the rig's `origin`. */
  reach: 1,
  unused: 2,
});

/** A palette matrix is stored as its three upper rows. */
export const MATRIX_FLOATS = 12;

/** A matrix of the palette: a node's, times an inverse bind matrix if it is the `joint` of a `skin`. */
export interface PaletteEntry {
  node: number;
  skin: number;
  joint: number;
}

/** Parts that one draw call shows. */
export interface RigDraw {
  part: ModelPart;
  /** Rigid parts with one primitive and material are drawn together. Their matrices follow one another. */
  copies: number;
  /** Where in a frame its first matrix and its first morph weight lie, in floats. */
  matrices: number;
  weights: number;
  /** Whether it is inside out at rest. */
  mirrored: boolean;
}

/** A model seen as one palette of matrices, so that skinned and rigid parts take the same path. */
export interface Rig {
  palette: PaletteEntry[];
  /** The point of the model's space from which the palette's matrices count. */
  origin: number[];
  /** Where in a frame the morph weights of each node that has any lie. */
  weights: { node: number; offset: number }[];
  /** The draws of each level of detail. */
  lods: RigDraw[][];
  frameFloats: number;
}

const rigs = new WeakMap<ModelData, Rig>();

/** Both threads derive the same rig from a model, so it never travels. */
export function rigOf(model: ModelData): Rig {
  const rig = rigs.get(model) ?? buildRig(model);
  rigs.set(model, rig);
  return rig;
}

/** What takes a reach from the rig's origin to one from the model's. */
export function originDistanceOf(model: ModelData): number {
  const [x, y, z] = rigOf(model).origin;
  return Math.sqrt(x * x + y * y + z * z);
}

function buildRig(model: ModelData): Rig {
  const palette: PaletteEntry[] = [];
  const placed = new Map<string, number>();
  const place = (parts: ModelPart[]): number => {
    const { skin } = parts[0];
    const nodes = skin < 0 ? parts.map(({ node }) => node) : model.skins[skin].joints;
    const key = skin < 0 ? `nodes ${nodes}` : `skin ${skin}`;
    if (!placed.has(key)) {
      placed.set(key, POSE_HEADER.stride + palette.length * MATRIX_FLOATS);
      for (const [joint, node] of nodes.entries()) palette.push({ node, skin, joint });
    }
    return placed.get(key) as number;
  };
  const isAlone = ({ skin, primitive }: ModelPart) => skin >= 0 || model.primitives[primitive].morphTargets.length > 0;
  const lods = model.lods.map(({ parts }) =>
    groupParts(model, parts, isAlone).map((group) => ({
      part: group[0],
      copies: group.length,
      matrices: place(group),
      weights: 0,
      mirrored: isMirroredAtRest(model, group[0]),
    })),
  );

  let floats = POSE_HEADER.stride + palette.length * MATRIX_FLOATS;
  const offsets = new Map<number, number>();
  for (const draw of lods.flat()) {
    const { node, primitive } = draw.part;
    if (model.primitives[primitive].morphTargets.length === 0) continue;
    if (!offsets.has(node)) {
      offsets.set(node, floats);
      floats += roundUp(model.nodes[node].weights.length, 4);
    }
    draw.weights = offsets.get(node) as number;
  }
  const weights = [...offsets].map(([node, offset]) => ({ node, offset }));
  return { palette, origin: originOf(model), weights, lods, frameFloats: floats };
}
