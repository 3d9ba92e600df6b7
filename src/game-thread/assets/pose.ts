import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { ModelData, ModelNode, ModelPart } from '../../shared/assets/model-data.js';
import { isDeformed, type ModelPose, poseVertices } from '../../shared/assets/pose-vertices.js';

/** How many vertices of rigid parts are visited for a model's bounds: under a second's work. */
const MAX_MEASURED_VERTICES = 20_000_000;

/** The transform of a node that lies where its parent does. */
export const IDENTITY = { position: [0, 0, 0], quaternion: [0, 0, 0, 1], scale: [1, 1, 1] } as const;

const matrix = new Matrix4();
const other = new Matrix4();

export function restMatricesOf(nodes: readonly ModelNode[]): Float64Array {
  const matrices = new Float64Array(nodes.length * 16);
  const [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  for (const [index, node] of nodes.entries()) {
    matrix.compose(
      position.fromArray(node.position),
      quaternion.fromArray(node.quaternion),
      scale.fromArray(node.scale),
    );
    if (node.parent >= 0) matrix.premultiply(other.fromArray(matrices, node.parent * 16));
    matrices.set(matrix.elements, index * 16);
  }
  return matrices;
}

/** Writes a part's positions to `out`, in the model's space. With no `pose`, it is at rest. */
export function posePositions(
  model: ModelData,
  part: ModelPart,
  pose: ModelPose | undefined,
  out: Float32Array,
): Float32Array {
  poseVertices(model, part, pose, { position: out });
  return out;
}

/** The box round LOD 0 at rest: least x, y, z, then greatest. It is the tightest, unless the model is huge. */
export function restBoxOf(model: ModelData): number[] {
  const bounds = new Box3();
  const box = new Box3();
  const vertex = new Vector3();
  const { parts } = model.lods[0];
  const place = (part: ModelPart) => other.fromArray(model.restMatrices, part.node * 16);
  const rigid = new Set(parts.filter((part) => !isDeformed(model, part, undefined)));
  // One vertex of each part first, so that most copies in a forest are known to lie inside, and are not visited.
  for (const part of rigid) {
    vertex.fromArray(model.primitives[part.primitive].attributes.position).applyMatrix4(place(part));
    if (Number.isFinite(vertex.lengthSq())) bounds.expandByPoint(vertex);
  }
  let measured = 0;
  let posed = new Float32Array(0);
  for (const part of parts) {
    const primitive = model.primitives[part.primitive];
    const loose = toBox(primitive.box, box).applyMatrix4(place(part));
    // Less a rounding error, or each copy that stands on the same ground would seem to reach below it.
    loose.expandByVector(loose.getSize(vertex).multiplyScalar(-1e-6));
    if (rigid.has(part) && bounds.containsBox(loose)) continue;
    if (rigid.has(part)) measured += primitive.vertexCount;
    if (rigid.has(part) && measured > MAX_MEASURED_VERTICES) {
      bounds.union(toBox(primitive.box, box).applyMatrix4(place(part)));
      continue;
    }
    const length = primitive.vertexCount * 3;
    if (posed.length < length) posed = new Float32Array(length);
    bounds.union(toBox(boxOf(posePositions(model, part, undefined, posed).subarray(0, length)), box));
  }
  return [...bounds.min, ...bounds.max];
}

export function boxOf(positions: Float32Array): number[] {
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  for (let axis = 0; axis < 3; axis++) {
    for (let at = axis; at < positions.length; at += 3) {
      if (positions[at] < box[axis]) box[axis] = positions[at];
      if (positions[at] > box[axis + 3]) box[axis + 3] = positions[at];
    }
  }
  return box;
}

export function toBox(corners: readonly number[], target = new Box3()): Box3 {
  target.min.fromArray(corners);
  target.max.fromArray(corners, 3);
  return target;
}
