import { Matrix4, type Vector3 } from 'three';
import type { ModelData, ModelPart, Primitive } from '../../shared/assets/model-data.js';
import { isDeformed, type ModelPose } from '../../shared/assets/pose-vertices.js';
import { smoothNormals } from '../assets/create-model.js';
import { type IndexLevel, JOINT_BOX, type VertexIndex, vertexIndexOf } from './vertex-index.js';

/** Bounds are widened by this share, for rounding and for skin weights that miss 1 by a float's last bit. */
const SLACK = 1e-6;
const NONE: readonly number[] = [];

const matrix = /* @__PURE__ */ new Matrix4();
const factor = /* @__PURE__ */ new Matrix4();
const derivedNormals = new WeakMap<Primitive, Float32Array>();

/** One part of a model as a brush sees it. It poses only the boxes and vertices that it is asked for. */
export class PosedPart {
  /** The result of `placeNode`: least x, y, z, then greatest. */
  readonly placed = new Float64Array(6);
  private primitive!: Primitive;
  private index!: VertexIndex;
  private skinned = false;
  private morphWeights: ArrayLike<number> = NONE;
  private morphReach = 0;
  /** A column-major matrix for each joint, to the brush's space. */
  private joints = new Float64Array(16);
  private readonly blended = new Float64Array(16);
  private readonly morphed = new Float64Array(3);

  /** Takes up a part, and returns its index. */
  set(model: ModelData, part: ModelPart, pose: ModelPose | undefined, toBrush: Matrix4): VertexIndex {
    this.primitive = model.primitives[part.primitive];
    this.skinned = part.skin >= 0;
    const index = vertexIndexOf(this.primitive, this.skinned);
    this.index = index;
    const morphs = index.morphReach.length > 0 && isDeformed(model, part, pose);
    this.morphWeights = morphs ? (pose?.weights?.[part.node] ?? model.nodes[part.node].weights) : NONE;
    this.morphReach = 0;
    for (let target = 0; target < this.morphWeights.length; target++) {
      this.morphReach += Math.abs(this.morphWeights[target]) * (index.morphReach[target] ?? 0);
    }
    const matrices = pose?.matrices ?? model.restMatrices;
    const skin = this.skinned ? model.skins[part.skin] : undefined;
    const count = skin?.joints.length ?? 1;
    if (this.joints.length < count * 16) this.joints = new Float64Array(count * 16);
    for (let joint = 0; joint < count; joint++) {
      matrix.multiplyMatrices(toBrush, factor.fromArray(matrices, (skin?.joints[joint] ?? part.node) * 16));
      if (skin) matrix.multiply(factor.fromArray(skin.inverseBinds, joint * 16));
      this.joints.set(matrix.elements, joint * 16);
    }
    return index;
  }

  /** Finds a box that holds all of a node's vertices. */
  placeNode({ starts, boxes }: IndexLevel, node: number): void {
    const { placed, joints, morphReach } = this;
    placed[0] = placed[1] = placed[2] = Infinity;
    placed[3] = placed[4] = placed[5] = -Infinity;
    for (let box = starts[node]; box < starts[node + 1]; box += JOINT_BOX.stride) {
      const joint = (boxes[box + JOINT_BOX.joint] | 0) * 16;
      for (let row = 0; row < 3; row++) {
        let least = joints[joint + 12 + row];
        let greatest = least;
        for (let axis = 0; axis < 3; axis++) {
          const scale = joints[joint + axis * 4 + row];
          const one = scale * (boxes[box + JOINT_BOX.least + axis] - morphReach);
          const other = scale * (boxes[box + JOINT_BOX.greatest + axis] + morphReach);
          least += scale < 0 ? other : one;
          greatest += scale < 0 ? one : other;
        }
        const slack = (Math.abs(least) + Math.abs(greatest)) * SLACK;
        if (least - slack < placed[row]) placed[row] = least - slack;
        if (greatest + slack > placed[row + 3]) placed[row + 3] = greatest + slack;
      }
    }
  }

  /** Writes `count` vertices to `points`, from the place `first` of the index. */
  placeVertices(first: number, count: number, points: Float64Array): void {
    const { vertices, positions } = this.index;
    if (this.morphWeights !== NONE) {
      for (let offset = 0; offset < count; offset++) {
        this.morph(this.primitive.attributes.position, 'position', vertices[first + offset]);
        this.placeMorphed(vertices[first + offset], points, offset * 3);
      }
    } else if (this.skinned) {
      for (let offset = 0; offset < count; offset++) {
        for (let axis = 0; axis < 3; axis++) this.morphed[axis] = positions[(first + offset) * 3 + axis];
        this.placeMorphed(vertices[first + offset], points, offset * 3);
      }
    } else {
      transformPoints(this.joints, positions, first * 3, count * 3, points);
    }
  }

  /** Whether a vertex turns its front to what travels along `direction`. */
  faces(vertex: number, { x, y, z }: Vector3): boolean {
    const normals = normalsOf(this.primitive);
    if (!normals) return true;
    const m = this.skinned ? this.blendJoints(vertex) : this.joints;
    this.morph(normals, 'normal', vertex);
    // The cofactors turn a normal as the inverse transpose does, but for the sign of the determinant.
    let alignment = 0;
    let determinant = 0;
    for (let axis = 0; axis < 3; axis++) {
      const a = ((axis + 1) % 3) * 4;
      const b = ((axis + 2) % 3) * 4;
      const crossX = m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1];
      const crossY = m[a + 2] * m[b] - m[a] * m[b + 2];
      const crossZ = m[a] * m[b + 1] - m[a + 1] * m[b];
      alignment += this.morphed[axis] * (crossX * x + crossY * y + crossZ * z);
      determinant += m[axis * 4] * crossX + m[axis * 4 + 1] * crossY + m[axis * 4 + 2] * crossZ;
    }
    return determinant < 0 ? alignment > 0 : alignment < 0;
  }

  private placeMorphed(vertex: number, points: Float64Array, at: number): void {
    const { joints: m, morphed, skinned } = this;
    const { skinIndex, skinWeight } = this.primitive.attributes as Required<Primitive['attributes']>;
    const x = morphed[0];
    const y = morphed[1];
    const z = morphed[2];
    points[at] = points[at + 1] = points[at + 2] = 0;
    for (let influence = 0; influence < (skinned ? 4 : 1); influence++) {
      const weight = skinned ? skinWeight[vertex * 4 + influence] : 1;
      if (weight === 0) continue;
      const j = skinned ? skinIndex[vertex * 4 + influence] * 16 : 0;
      points[at] += weight * (m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12]);
      points[at + 1] += weight * (m[j + 1] * x + m[j + 5] * y + m[j + 9] * z + m[j + 13]);
      points[at + 2] += weight * (m[j + 2] * x + m[j + 6] * y + m[j + 10] * z + m[j + 14]);
    }
  }

  private blendJoints(vertex: number): Float64Array {
    const { blended, joints } = this;
    const { skinIndex, skinWeight } = this.primitive.attributes as Required<Primitive['attributes']>;
    for (let at = 0; at < 15; at++) blended[at] = 0;
    for (let influence = vertex * 4; influence < vertex * 4 + 4; influence++) {
      const weight = skinWeight[influence];
      if (weight === 0) continue;
      const joint = skinIndex[influence] * 16;
      for (let at = 0; at < 15; at++) blended[at] += joints[joint + at] * weight;
    }
    return blended;
  }

  private morph(values: Float32Array, name: 'position' | 'normal', vertex: number): void {
    const { morphed, morphWeights } = this;
    morphed[0] = values[vertex * 3];
    morphed[1] = values[vertex * 3 + 1];
    morphed[2] = values[vertex * 3 + 2];
    if (morphWeights === NONE) return;
    for (let target = 0; target < morphWeights.length; target++) {
      const offsets = this.primitive.morphTargets[target]?.[name];
      if (!offsets) continue;
      for (let axis = 0; axis < 3; axis++) morphed[axis] += offsets[vertex * 3 + axis] * morphWeights[target];
    }
  }
}

/** A row at a time, so that its four numbers stay in registers. */
function transformPoints(m: Float64Array, from: Float32Array, start: number, length: number, to: Float64Array): void {
  for (let row = 0; row < 3; row++) {
    const byX = m[row];
    const byY = m[row + 4];
    const byZ = m[row + 8];
    const shift = m[row + 12];
    for (let at = 0; at < length; at += 3) {
      to[at + row] = byX * from[start + at] + byY * from[start + at + 1] + byZ * from[start + at + 2] + shift;
    }
  }
}

/** Triangles that came without normals get those of their faces. Lines and points have no front. */
function normalsOf(primitive: Primitive): Float32Array | undefined {
  const { attributes, mode, index } = primitive;
  if (attributes.normal || mode !== 'triangles') return attributes.normal;
  if (!derivedNormals.has(primitive)) derivedNormals.set(primitive, smoothNormals(attributes.position, index));
  return derivedNormals.get(primitive);
}
