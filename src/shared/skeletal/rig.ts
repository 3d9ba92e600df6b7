import type { ModelData, ModelPart } from '../assets/model-data.js';
import { defineLayout, roundUp } from '../layout.js';

/** The floats that start a frame. Its palette and its morph weights follow. */
export const POSE_HEADER = defineLayout({
  time: 1,
  nextTime: 1,
  /** With a clip of n frames cut into n even cells, frame i names the frame in which cell i starts. */
  cellFrame: 1,
  /** No vertex is further than this from the model's origin. */
  reach: 1,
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
  /** Whether its node turns it inside out. */
  mirrored: boolean;
}

/** A model seen as one palette of matrices, so that skinned and rigid parts take the same path. */
export interface Rig {
  palette: PaletteEntry[];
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
  const lods = model.lods.map(({ parts }) =>
    groupParts(model, parts).map((group) => ({
      part: group[0],
      copies: group.length,
      matrices: place(group),
      weights: 0,
      mirrored: isMirrored(model, group[0]),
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
  return { palette, weights: [...offsets].map(([node, offset]) => ({ node, offset })), lods, frameFloats: floats };
}

function groupParts(model: ModelData, parts: readonly ModelPart[]): ModelPart[][] {
  const groups = new Map<unknown, ModelPart[]>();
  for (const part of parts) {
    const alone = part.skin >= 0 || model.primitives[part.primitive].morphTargets.length > 0;
    const key = alone ? part : `${part.primitive} ${part.material} ${isMirrored(model, part)}`;
    if (!groups.get(key)?.push(part)) groups.set(key, [part]);
  }
  return [...groups.values()];
}

export function isMirrored({ restMatrices }: ModelData, { node }: ModelPart): boolean {
  const [a, b, c, , d, e, f, , g, h, i] = restMatrices.subarray(node * 16, node * 16 + 11);
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
}
