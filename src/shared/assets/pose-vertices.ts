import type { ModelData, ModelPart, ModelSkin, Primitive } from './model-data.js';

/** Where a model's nodes are, and how far it is morphed. */
export interface ModelPose {
  /** Each node's column-major matrix in the model's space. */
  matrices: ArrayLike<number>;
  /** Morph weights by node. A node with none here keeps its own. */
  weights?: readonly (ArrayLike<number> | undefined)[];
  /** Not 0 for each node whose parts rays and brushes pass by. */
  hidden?: ArrayLike<number>;
}

/** Room for a part's vertices. Each array is at least as long as the primitive's. */
export interface PosedVertices {
  position: Float32Array;
  /** Not of unit length. */
  normal?: Float32Array;
  tangent?: Float32Array;
}

const normalMatrix = new Float64Array(16);
let jointMatrices = new Float64Array(0);

/** Whether a part's vertices are anything but its primitive's, moved as one by its node. */
export function isDeformed(model: ModelData, part: ModelPart, pose: ModelPose | undefined): boolean {
  if (part.skin >= 0) return true;
  const weights = weightsOf(model, part, pose);
  for (let target = 0; target < weights.length; target++) if (weights[target]) return true;
  return false;
}

/** Writes a part's vertices to `out`, morphed and skinned, in the model's space. With no `pose`, it is at rest. */
export function poseVertices(model: ModelData, part: ModelPart, pose: ModelPose | undefined, out: PosedVertices): void {
  const primitive = model.primitives[part.primitive];
  const matrices = pose?.matrices ?? model.restMatrices;
  const weights = weightsOf(model, part, pose);
  if (part.skin >= 0) computeJointMatrices(model.skins[part.skin], matrices);

  for (const name of ['position', 'normal', 'tangent'] as const) {
    const source = primitive.attributes[name];
    const values = out[name];
    if (!source || !values) continue;
    values.set(source);
    for (let target = 0; target < primitive.morphTargets.length; target++) {
      const weight = weights[target];
      const offsets = name === 'tangent' ? undefined : primitive.morphTargets[target][name];
      if (weight && offsets) for (let at = 0; at < offsets.length; at++) values[at] += offsets[at] * weight;
    }
    const w = name === 'position' ? 1 : 0;
    const stride = name === 'tangent' ? 4 : 3;
    if (part.skin >= 0) skin(primitive, values, stride, w);
    else if (name === 'normal')
      transform(toNormalMatrix(matrices, part.node * 16), 0, values, source.length, stride, w);
    else transform(matrices, part.node * 16, values, source.length, stride, w);
  }
}

function weightsOf(model: ModelData, { node }: ModelPart, pose: ModelPose | undefined): ArrayLike<number> {
  return pose?.weights?.[node] ?? model.nodes[node].weights;
}

function computeJointMatrices({ joints, inverseBinds }: ModelSkin, m: ArrayLike<number>): void {
  if (jointMatrices.length < joints.length * 16) jointMatrices = new Float64Array(joints.length * 16);
  jointMatrices.set(inverseBinds);
  for (let joint = 0; joint < joints.length; joint++) {
    const start = joint * 16;
    transform(m, joints[joint] * 16, jointMatrices, start + 12, 4, 0, start);
    transform(m, joints[joint] * 16, jointMatrices, start + 16, 4, 1, start + 12);
  }
}

/** The inverse transpose. A flattened node has none, and gets its cofactors, which point the same way. */
function toNormalMatrix(m: ArrayLike<number>, offset: number): Float64Array {
  const at = (column: number, row: number) => m[offset + (column % 3) * 4 + (row % 3)];
  for (let column = 0; column < 3; column++) {
    for (let row = 0; row < 3; row++) {
      normalMatrix[column * 4 + row] =
        at(column + 1, row + 1) * at(column + 2, row + 2) - at(column + 1, row + 2) * at(column + 2, row + 1);
    }
  }
  const determinant = at(0, 0) * normalMatrix[0] + at(0, 1) * normalMatrix[1] + at(0, 2) * normalMatrix[2];
  for (let index = 0; index < 12; index++) normalMatrix[index] /= determinant || 1;
  return normalMatrix;
}

/** Multiplies the vectors from `start` to `end` by the matrix at `j`. `w` is 1 for points and 0 for directions. */
function transform(
  m: ArrayLike<number>,
  j: number,
  values: Float32Array | Float64Array,
  end: number,
  stride: number,
  w: number,
  start = 0,
): void {
  for (let at = start; at < end; at += stride) {
    const x = values[at];
    const y = values[at + 1];
    const z = values[at + 2];
    values[at] = m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12] * w;
    values[at + 1] = m[j + 1] * x + m[j + 5] * y + m[j + 9] * z + m[j + 13] * w;
    values[at + 2] = m[j + 2] * x + m[j + 6] * y + m[j + 10] * z + m[j + 14] * w;
  }
}

function skin({ attributes, vertexCount }: Primitive, values: Float32Array, stride: number, w: number): void {
  const m = jointMatrices;
  const joints = attributes.skinIndex as Uint16Array;
  const weights = attributes.skinWeight as Float32Array;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const at = vertex * stride;
    const x = values[at];
    const y = values[at + 1];
    const z = values[at + 2];
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    for (let influence = vertex * 4; influence < vertex * 4 + 4; influence++) {
      const weight = weights[influence];
      if (weight === 0) continue;
      const j = joints[influence] * 16;
      sumX += weight * (m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12] * w);
      sumY += weight * (m[j + 1] * x + m[j + 5] * y + m[j + 9] * z + m[j + 13] * w);
      sumZ += weight * (m[j + 2] * x + m[j + 6] * y + m[j + 10] * z + m[j + 14] * w);
    }
    values[at] = sumX;
    values[at + 1] = sumY;
    values[at + 2] = sumZ;
  }
}
