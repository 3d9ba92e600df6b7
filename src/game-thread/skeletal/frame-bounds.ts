import { Box3, Vector3 } from 'three';
import type { ModelData } from '../../shared/assets/model-data.js';
import { MATRIX_FLOATS, rigOf } from '../../shared/skeletal/rig.js';

/** The box round the vertices that one palette matrix moves, and how far each of their morph targets can push them. */
interface Piece {
  matrix: number;
  center: Vector3;
  half: Vector3;
  weights: number;
  pushes: number[];
}

const piecesByModel = new WeakMap<ModelData, Piece[]>();

/**
 * A distance from the model's origin that no vertex passes in the frame at `frame`. A skinned vertex lies between the
 * places where its joints would each put it, so boxes that follow the joints bound it without a look at the vertices.
 */
export function reachOfFrame(model: ModelData, values: Float32Array, frame: number): number {
  const pieces = piecesByModel.get(model) ?? findPieces(model);
  piecesByModel.set(model, pieces);
  let furthest = 0;
  for (const { matrix, center, half, weights, pushes } of pieces) {
    let push = 0;
    for (let index = 0; index < pushes.length; index++)
      push += Math.abs(values[frame + weights + index]) * pushes[index];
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

function findPieces(model: ModelData): Piece[] {
  const point = new Vector3();
  return rigOf(model)
    .lods.flat()
    .flatMap(({ part, copies, matrices, weights }) => {
      const { attributes, morphTargets, box } = model.primitives[part.primitive];
      const { position, skinIndex, skinWeight } = attributes;
      const pushes = morphTargets.map((target) => target.position.reduce((most, x) => Math.max(most, Math.abs(x)), 0));
      let boxes: Box3[] = [];
      if (part.skin >= 0 && skinIndex && skinWeight) {
        for (let index = 0; index < skinIndex.length; index++) {
          if (skinWeight[index] === 0) continue;
          boxes[skinIndex[index]] ??= new Box3();
          boxes[skinIndex[index]].expandByPoint(point.fromArray(position, (index >> 2) * 3));
        }
      } else {
        boxes = Array(copies).fill(new Box3().setFromArray(box));
      }
      return boxes.flatMap((moved, index) => ({
        matrix: matrices + index * MATRIX_FLOATS,
        center: moved.getCenter(new Vector3()),
        half: moved.getSize(new Vector3()).divideScalar(2),
        weights,
        pushes,
      }));
    });
}
