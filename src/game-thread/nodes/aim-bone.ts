import { Matrix3, Matrix4, Vector3 } from 'three';
import { checkNumber, invalid, withDefaults } from '../../shared/check.js';
import type { NodePose } from '../animation/node-pose.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import {
  BoneConstraint,
  type ConstraintOptions,
  findTurn,
  type HasNodes,
  nodesOf,
  readPlace,
  turnBone,
} from './bone-constraint.js';

export interface AimBoneOptions extends ConstraintOptions {
  bone: string;
  /** The direction to point, in the bone's own space. By default, the one that faces the model's +Z at rest. */
  axis?: VectorLike;
  /** The most that it turns from where the clips have it, in radians. */
  maxAngle?: number;
}

export const AIM_BONE_DEFAULTS = { weight: 1, maxAngle: Math.PI } as const;

const matrix = new Matrix4();
const [goal, facing, axis] = [new Vector3(), new Vector3(), new Vector3()];

class Aim extends BoneConstraint {
  private readonly bone: number;
  private readonly axis = new Vector3(0, 0, 1);
  private readonly maxAngle: number;

  constructor(mesh: HasNodes, options: AimBoneOptions) {
    const all = withDefaults('aimBone()', options, AIM_BONE_DEFAULTS, ['bone', 'axis', 'target']);
    super(nodesOf(mesh), all.weight);
    const { model } = this.nodes.mesh;
    const bone = model.nodeIndex(all.bone);
    this.bone = bone;
    this.maxAngle = checkNumber('maxAngle', all.maxAngle, { min: 0 });
    if (all.axis !== undefined) this.axis.fromArray(toTuple('axis', all.axis));
    else this.axis.applyMatrix3(new Matrix3().setFromMatrix4(matrix.fromArray(model.restMatrices, bone * 16)).invert());
    if (this.axis.lengthSq() === 0) throw invalid('axis', 'a direction', all.axis);
    const { matrices } = this.nodes.pose;
    this.start([bone], all.target, this.axis.clone().applyMatrix4(matrix.fromArray(matrices, bone * 16)));
  }

  solve(pose: NodePose): void {
    const { bone, weight } = this;
    if (weight === 0) return;
    this.readTarget(goal).sub(readPlace(pose, bone, facing));
    facing.copy(this.axis).transformDirection(matrix.fromArray(pose.matrices, bone * 16));
    turnBone(pose, bone, axis, Math.min(findTurn(facing, goal, axis), this.maxAngle) * weight);
  }
}

/**
 * Keeps a bone pointed at a target, by the shortest turn from where the clips have it: a head that looks, a gun that aims.
 *
 * @example
 * const gaze = aimBone(player, { bone: 'head', target: world.camera, maxAngle: 1.2 });
 * gaze.weight = 0.5;
 */
export function aimBone(mesh: HasNodes, options: AimBoneOptions): BoneConstraint {
  return new Aim(mesh, options);
}
