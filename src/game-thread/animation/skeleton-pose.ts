import { Matrix4, Quaternion, Vector3 } from 'three';
import { POSE } from '../../shared/pose.js';
import { MATRIX_FLOATS, POSE_HEADER, type Rig, rigOf } from '../../shared/skeletal/rig.js';
import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import { sampleChannel, slerpFlat } from './sample-channel.js';

const WIDTHS = { position: 3, quaternion: 4, scale: 3 };
const position = new Vector3();
const quaternion = new Quaternion();
const scale = new Vector3();
const matrix = new Matrix4();
const other = new Matrix4();

/** A model's nodes and morph weights at one moment. Sample or blend it, then `update` it. */
export class SkeletonPose {
  /** Each node's column-major matrix in the model's space. */
  readonly matrices: Float64Array;
  /** Each node's morph weights. */
  readonly weights: Float64Array[];
  /** A `POSE` for each node, in its parent's space, and then all the weights. */
  private readonly values: Float64Array;
  private readonly rest: Float64Array;
  private readonly rig: Rig;

  /** @internal */
  constructor(readonly model: Model) {
    const { nodes } = model;
    const locals = nodes.flatMap((node) => [...node.position, ...node.quaternion, ...node.scale]);
    this.rest = Float64Array.from(locals.concat(nodes.flatMap((node) => node.weights)));
    this.values = this.rest.slice();
    let end = locals.length;
    this.weights = nodes.map(({ weights }) => {
      end += weights.length;
      return this.values.subarray(end - weights.length, end);
    });
    this.matrices = model.restMatrices.slice();
    this.rig = rigOf(model);
  }

  /**
   * Takes the pose that `clip` has at `time`. What it does not animate is at rest, as is everything with no clip.
   * @internal
   */
  sample(clip: ModelClip | undefined, time: number): this {
    this.values.set(this.rest);
    if (!clip) return this;
    for (const channel of clip.channels) {
      const { node, path } = channel;
      if (path === 'weights') sampleChannel(channel, time, this.weights[node], 0, this.weights[node].length);
      else sampleChannel(channel, time, this.values, node * POSE.stride + POSE[path], WIDTHS[path]);
    }
    return this;
  }

  /** @internal Moves a `share` of the way to another pose of the same model, joint by joint. */
  blend({ values: goal }: SkeletonPose, share: number): this {
    const { values } = this;
    const weightsStart = this.model.nodes.length * POSE.stride;
    for (let index = 0; index < values.length; ) {
      if (index < weightsStart && index % POSE.stride === POSE.quaternion) {
        slerpFlat(values, index, values, index, goal, index, share);
        index += WIDTHS.quaternion;
      } else {
        values[index] += (goal[index] - values[index]) * share;
        index++;
      }
    }
    return this;
  }

  /** @internal Brings `matrices` up to date. */
  update(): this {
    const { values, matrices } = this;
    const { nodes } = this.model;
    for (let node = 0; node < nodes.length; node++) {
      const local = node * POSE.stride;
      position.fromArray(values, local + POSE.position);
      quaternion.fromArray(values, local + POSE.quaternion);
      matrix.compose(position, quaternion, scale.fromArray(values, local + POSE.scale));
      const { parent } = nodes[node];
      if (parent >= 0) matrix.premultiply(other.fromArray(matrices, parent * 16));
      matrices.set(matrix.elements, node * 16);
    }
    return this;
  }

  /** @internal Moves the finished matrices and weights a `share` of the way to another pose's, number by number. */
  mix(goal: SkeletonPose, share: number): this {
    const { matrices } = this;
    for (let index = 0; index < matrices.length; index++) {
      matrices[index] += (goal.matrices[index] - matrices[index]) * share;
    }
    return this.blend(goal, share);
  }

  /** @internal Writes the palette and the weights of the frame that starts at `frame`, but not its header. */
  writeFrame(target: Float32Array, frame: number): void {
    let offset = frame + POSE_HEADER.stride;
    for (const { node, skin, joint } of this.rig.palette) {
      matrix.fromArray(this.matrices, node * 16);
      if (skin >= 0) matrix.multiply(other.fromArray(this.model.skins[skin].inverseBinds, joint * 16));
      const { elements } = matrix;
      for (let axis = 0; axis < 3; axis++) elements[12 + axis] -= this.rig.origin[axis];
      for (let index = 0; index < MATRIX_FLOATS; index++) target[offset++] = elements[(index & 3) * 4 + (index >> 2)];
    }
    for (const weights of this.rig.weights) target.set(this.weights[weights.node], frame + weights.offset);
  }
}
