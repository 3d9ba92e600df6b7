import { Box3, Vector3 } from 'three';
import type { ModelData, Primitive } from '../../shared/assets/model-data.js';
import { MATRIX_FLOATS, rigOf } from '../../shared/skeletal/rig.js';

/** The box round the vertices that one palette matrix moves, and how far each of their morph targets can push them. */
export interface Piece {
  matrix: number;
  center: Vector3;
  half: Vector3;
  weights: number;
  pushes: number[];
}

const piecesByModel = new WeakMap<ModelData, Piece[]>();

/**
 * A distance from the rig's origin that no vertex passes in the frame at `frame`. A skinned vertex lies between the
 * places where its joints would each put it, so boxes that follow the joints bound it without reading the vertices.
 */
export function reachOfFrame(model: ModelData, values: Float32Array, frame: number): number {
  let furthest = 0;
  for (const piece of piecesOf(model)) {
    const { matrix, center, half } = piece;
    const push = pushOf(piece, values, frame);
    let square = 0;
    for (let row = frame + matrix; row < frame + matrix + MATRIX_FLOATS; row += 4) {
      const x = values[row];
      const y = values[row + 1];
      const z = values[row + 2];
      const extent = Math.abs(x) * (half.x + push) + Math.abs(y) * (half.y + push) + Math.abs(z) * (half.z + push);
      square += (Math.abs(x * center.x + y * center.y + z * center.z + values[row + 3]) + extent) ** 2;
    }
    if (square > furthest) furthest = square;
  }
  return Math.sqrt(furthest);
}

/** How far the morph weights of the frame at `frame` can move a vertex of `piece` along an axis. */
export function pushOf({ weights, pushes }: Piece, values: Float32Array, frame: number): number {
  let push = 0;
  for (let index = 0; index < pushes.length; index++) push += Math.abs(values[frame + weights + index]) * pushes[index];
  return push;
}

/** A distance that no joint takes a vertex from the frame before the one at `frame`. Morphs do not count. */
export function moveToFrame(model: ModelData, values: Float32Array, frame: number): number {
  const { frameFloats } = rigOf(model);
  let furthest = 0;
  for (const { matrix, center, half } of piecesOf(model)) {
    let square = 0;
    for (let row = frame + matrix; row < frame + matrix + MATRIX_FLOATS; row += 4) {
      const before = row - frameFloats;
      const x = values[row] - values[before];
      const y = values[row + 1] - values[before + 1];
      const z = values[row + 2] - values[before + 2];
      const shift = x * center.x + y * center.y + z * center.z + values[row + 3] - values[before + 3];
      square += (Math.abs(shift) + Math.abs(x) * half.x + Math.abs(y) * half.y + Math.abs(z) * half.z) ** 2;
    }
    if (square > furthest) furthest = square;
  }
  return Math.sqrt(furthest);
}

/** Widens an upright cylinder about the rig's origin until it holds the frame at `frame`. Morphs do not count. */
export function growCylinder(
  model: ModelData,
  values: Float32Array,
  frame: number,
  cylinder: Record<'girth' | 'bottom' | 'top', number>,
): void {
  let square = cylinder.girth ** 2;
  for (const { matrix, center, half } of piecesOf(model)) {
    const row = frame + matrix;
    for (let corner = 0; corner < 8; corner++) {
      const x = center.x + (corner & 1 ? half.x : -half.x);
      const y = center.y + (corner & 2 ? half.y : -half.y);
      const z = center.z + (corner & 4 ? half.z : -half.z);
      const across = values[row] * x + values[row + 1] * y + values[row + 2] * z + values[row + 3];
      const up = values[row + 4] * x + values[row + 5] * y + values[row + 6] * z + values[row + 7];
      const ahead = values[row + 8] * x + values[row + 9] * y + values[row + 10] * z + values[row + 11];
      if (across * across + ahead * ahead > square) square = across * across + ahead * ahead;
      if (up < cylinder.bottom) cylinder.bottom = up;
      if (up > cylinder.top) cylinder.top = up;
    }
  }
  cylinder.girth = Math.sqrt(square);
}

/** About how many matrices' worth of work `reachOfFrame` is. */
export function reachCostOf(model: ModelData): number {
  return piecesOf(model).reduce((sum, { pushes }) => sum + 1 + pushes.length, 0) / 16;
}

export function piecesOf(model: ModelData): Piece[] {
  const pieces = piecesByModel.get(model) ?? findPieces(model);
  piecesByModel.set(model, pieces);
  return pieces;
}

/** It reads a primitive's vertices once, however many nodes show it. */
function findPieces(model: ModelData): Piece[] {
  const measured = new Map<string, ReturnType<typeof measure>>();
  const pieces = new Map<string, Piece[]>();
  for (const { part, copies, matrices, weights } of rigOf(model).lods.flat()) {
    const shape = `${part.primitive} ${part.skin >= 0}`;
    const key = `${shape} ${matrices} ${weights}`;
    if (pieces.has(key)) continue;
    const extent = measured.get(shape) ?? measure(model.primitives[part.primitive], part.skin >= 0);
    measured.set(shape, extent);
    const { pushes, whole, byJoint = Array<typeof whole>(copies).fill(whole) } = extent;
    pieces.set(
      key,
      byJoint.flatMap((box, index) => ({ ...box, matrix: matrices + index * MATRIX_FLOATS, weights, pushes })),
    );
  }
  return [...pieces.values()].flat();
}

function measure({ attributes, morphTargets, box }: Primitive, skinned: boolean) {
  const { position, skinIndex, skinWeight } = attributes;
  const point = new Vector3();
  const split = (bounds: Box3) => ({
    center: bounds.getCenter(new Vector3()),
    half: bounds.getSize(new Vector3()).divideScalar(2),
  });
  let boxes: Box3[] | undefined;
  if (skinned && skinIndex && skinWeight) {
    boxes = [];
    for (let index = 0; index < skinIndex.length; index++) {
      if (skinWeight[index] === 0) continue;
      boxes[skinIndex[index]] ??= new Box3();
      boxes[skinIndex[index]].expandByPoint(point.fromArray(position, (index >> 2) * 3));
    }
  }
  return {
    pushes: morphTargets.map((target) => target.position.reduce((most, x) => Math.max(most, Math.abs(x)), 0)),
    whole: split(new Box3().setFromArray(box)),
    byJoint: boxes?.map(split),
  };
}
