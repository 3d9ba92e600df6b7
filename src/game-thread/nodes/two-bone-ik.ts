import { Matrix4, Quaternion, Vector3 } from 'three';
import { checkBoolean, invalid, show, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { POSE } from '../../shared/pose.js';
import type { NodePose } from '../animation/node-pose.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import {
  anyAcross,
  BoneConstraint,
  type ConstraintOptions,
  findTurn,
  type HasNodes,
  nodesOf,
  readPlace,
  turnBone,
} from './bone-constraint.js';

export interface TwoBoneIKOptions extends ConstraintOptions {
  /** The bone that goes to the target: a hand or a foot. */
  effector: string;
  /** The elbow or the knee. By default, the bone above the effector. */
  joint?: string;
  /** The shoulder or the hip. By default, the bone above the joint. */
  root?: string;
  /** The direction in which the joint points, in the model's space. By default it bends as the clips have it. */
  poleVector?: VectorLike;
  /** Whether the effector keeps the rotation that it had in the model's space, as a foot should. */
  keepRotation?: boolean;
}

export const TWO_BONE_IK_DEFAULTS = { weight: 1, keepRotation: false } as const;

/** A limb whose joint is off its line by less than this share of its length counts as straight. */
const STRAIGHT = 1e-6;

const [goal, start, middle, end] = [new Vector3(), new Vector3(), new Vector3(), new Vector3()];
const [axis, other] = [new Vector3(), new Vector3()];
const [before, after] = [new Matrix4(), new Matrix4()];
const turn = new Quaternion();

class TwoBoneIK extends BoneConstraint {
  private readonly root: number;
  private readonly joint: number;
  private readonly effector: number;
  private readonly pole: Vector3 | undefined;
  private readonly keepRotation: boolean;

  constructor(mesh: HasNodes, options: TwoBoneIKOptions) {
    const others = ['effector', 'joint', 'root', 'poleVector', 'target'] as const;
    const all = withDefaults('twoBoneIK()', options, TWO_BONE_IK_DEFAULTS, others);
    super(nodesOf(mesh), all.weight);
    const { model } = this.nodes.mesh;
    const above = (lower: number, role: string, name: string | undefined) => {
      const wanted = name === undefined ? model.nodes[lower].parent : model.nodeIndex(name);
      for (let node = model.nodes[lower].parent; node >= 0; node = model.nodes[node].parent)
        if (node === wanted) return node;
      const cause = `twoBoneIK() needs its ${role} above ${show(model.nodes[lower].name)}`;
      throw new TwinloopError(
        'INVALID_ARGUMENT',
        `${cause}, and ${name === undefined ? 'nothing is' : `${show(name)} is not`}.`,
      );
    };
    this.effector = model.nodeIndex(all.effector);
    this.joint = above(this.effector, 'joint', all.joint);
    this.root = above(this.joint, 'root', all.root);
    this.keepRotation = checkBoolean('keepRotation', all.keepRotation);
    this.pole = all.poleVector === undefined ? undefined : new Vector3(...toTuple('poleVector', all.poleVector));
    if (this.pole?.lengthSq() === 0) throw invalid('poleVector', 'a direction', all.poleVector);
    this.start(
      [this.root, this.joint, this.effector],
      all.target,
      readPlace(this.nodes.pose, this.effector, new Vector3()),
    );
  }

  solve(pose: NodePose): void {
    const { root, effector, weight, pole } = this;
    if (weight === 0) return;
    this.readTarget(goal).lerp(readPlace(pose, effector, end), 1 - weight);
    goal.sub(readPlace(pose, root, start));
    before.fromArray(pose.matrices, effector * 16);
    this.bend(pose);
    turnBone(pose, root, axis, findTurn(readPlace(pose, effector, end).sub(start), goal, axis));
    if (pole) this.twist(pose, pole);
    if (this.keepRotation) this.restoreRotation(pose);
  }

  /** Opens or closes the joint about its own hinge, until the limb is as long as the way to the goal. */
  private bend(pose: NodePose): void {
    readPlace(pose, this.joint, middle);
    readPlace(pose, this.effector, end).sub(middle);
    middle.subVectors(start, middle);
    const upper = middle.length();
    const lower = end.length();
    if (!(upper * lower > 0)) return;
    const angle = Math.atan2(axis.crossVectors(middle, end).length(), middle.dot(end));
    if (axis.length() < STRAIGHT * upper * lower) {
      // A straight limb has no hinge yet, and bends toward the pole, or else forward.
      if (this.pole) other.copy(this.pole);
      else other.set(0, 0, 1);
      if (axis.crossVectors(other, middle).lengthSq() === 0) anyAcross(middle, axis);
    }
    const cosine = (upper * upper + lower * lower - goal.lengthSq()) / (2 * upper * lower);
    turnBone(pose, this.joint, axis, Math.acos(Math.min(Math.max(cosine, -1), 1)) - angle);
  }

  /** Rolls the limb about its line, until the joint lies on the pole's side. */
  private twist(pose: NodePose, pole: Vector3): void {
    readPlace(pose, this.joint, middle).sub(start).projectOnPlane(goal);
    other.copy(pole).projectOnPlane(goal);
    if (middle.length() < STRAIGHT * goal.length() || other.length() < STRAIGHT * pole.length()) return;
    axis.copy(goal).normalize();
    const angle = Math.atan2(end.crossVectors(middle, other).dot(axis), middle.dot(other));
    turnBone(pose, this.root, axis, angle * this.weight);
  }

  private restoreRotation(pose: NodePose): void {
    const at = this.effector * POSE.stride + POSE.quaternion;
    after.fromArray(pose.matrices, pose.layout.parents[this.effector] * 16);
    if (after.determinant() === 0) return;
    // Its matrix under the parent as that is now. Its own scale is taken off first, since it may mirror.
    before.premultiply(after.invert());
    other.fromArray(pose.values, this.effector * POSE.stride + POSE.scale);
    if (other.x * other.y * other.z === 0) return;
    before.scale(other.set(1 / other.x, 1 / other.y, 1 / other.z)).decompose(end, turn, middle);
    turn.normalize().toArray(pose.values, at);
    pose.update(this.effector);
  }
}

/**
 * Bends an arm or a leg so that its end is at a target. One that is out of reach is pointed at.
 *
 * @example
 * const foot = twoBoneIK(player, { effector: 'foot.l', keepRotation: true });
 * foot.target.position.copy(hit);
 */
export function twoBoneIK(mesh: HasNodes, options: TwoBoneIKOptions): BoneConstraint {
  return new TwoBoneIK(mesh, options);
}
