import { Matrix3, Matrix4, Quaternion, type Vector3 } from 'three';
import { checkNumber, FRACTION, invalid } from '../../shared/check.js';
import { POSE } from '../../shared/pose.js';
import type { NodePose } from '../animation/node-pose.js';
import { SceneComponent } from '../scene/scene-component.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import type { MeshNodes } from './mesh-nodes.js';

export interface ConstraintOptions {
  /** A point in the world, which is copied, or a component to follow. By default, where the bone is or aims now. */
  target?: VectorLike | SceneComponent;
  /** How much of the turn is made, from 0 to 1. */
  weight?: number;
}

/** A `StaticMesh` or a `SkeletalMesh`. */
export interface HasNodes extends SceneComponent {
  node(name: string): SceneComponent;
  /** @internal */
  readonly nodeState: MeshNodes;
}

/** Tells of its own moves, and those of its ancestors, so that nothing has to poll it. */
class Target extends SceneComponent {
  readonly proxy = undefined;

  constructor(private readonly nodes: MeshNodes) {
    super();
  }

  protected override onMove(): void {
    this.nodes.markChanged(false);
  }
}

const outer = new Matrix4();
const toParent = new Matrix3();
const turn = new Quaternion();
const local = new Quaternion();

/** Turns some bones of a mesh toward a target, after the clips. Constraints run in the order in which they were made. */
export abstract class BoneConstraint {
  /** A component in the world's space, until it is added to another. Move it, or add it to what it should follow. */
  readonly target: SceneComponent;
  /** @internal */
  protected readonly nodes: MeshNodes;
  private ownWeight: number;
  /** What the target was under when the mesh left its world. */
  private followed: SceneComponent | undefined;

  /** @internal */
  constructor(nodes: MeshNodes, weight: number) {
    this.nodes = nodes;
    this.ownWeight = checkNumber('weight', weight, FRACTION);
    this.target = new Target(nodes);
  }

  get weight(): number {
    return this.ownWeight;
  }

  set weight(weight: number) {
    if (weight === this.ownWeight) return;
    this.ownWeight = checkNumber('weight', weight, FRACTION);
    this.nodes.markChanged(false);
  }

  /** Ends it for good. */
  dispose(): void {
    this.target.parent?.remove(this.target);
    this.nodes.constraints = this.nodes.constraints.filter((each) => each !== this);
    this.nodes.markChanged(false);
  }

  /** @internal */
  abstract solve(pose: NodePose): void;

  /** @internal */
  watch(): void {
    void this.target.worldPose;
    void this.nodes.mesh.worldPose;
  }

  /** @internal A mesh that has left must not be kept alive by what it looked at. */
  setInWorld(isInWorld: boolean): void {
    const { target, followed } = this;
    this.followed = isInWorld ? undefined : target.parent;
    if (!isInWorld) target.parent?.remove(target);
    else if (!target.parent) followed?.add(target);
  }

  /** @internal Takes effect. `present` is the default target, in the model's space. */
  protected start(bones: number[], given: ConstraintOptions['target'], present: Vector3): void {
    const { nodes, target } = this;
    if (given instanceof SceneComponent) given.add(target);
    else if (given === undefined) target.position.copy(nodes.mesh.localToWorld(present));
    else target.position.fromArray(toTuple('target', given));
    for (const bone of bones) nodes.moved.add(bone);
    nodes.constraints = [...nodes.constraints, this];
    nodes.markChanged(false);
  }

  /** @internal Reading it may pose other meshes, so do it before any shared temporary is in use. */
  protected readTarget(point: Vector3): Vector3 {
    const { worldPose } = this.target;
    void this.nodes.mesh.worldPose;
    return this.nodes.mesh.worldToLocal(point.fromArray(worldPose, POSE.position));
  }
}

export function nodesOf(mesh: HasNodes): MeshNodes {
  const nodes = mesh?.nodeState;
  if (nodes) return nodes;
  throw invalid('mesh', 'a StaticMesh or a SkeletalMesh', mesh);
}

export function readPlace({ matrices }: NodePose, node: number, target: Vector3): Vector3 {
  return target.fromArray(matrices, node * 16 + 12);
}

/** Turns a bone about an axis of the model's space, and updates the pose. It changes `axis`. */
export function turnBone(pose: NodePose, node: number, axis: Vector3, angle: number): void {
  const parent = pose.layout.parents[node];
  if (parent >= 0) {
    outer.fromArray(pose.matrices, parent * 16);
    // Under a mirror, turns go the other way.
    axis.applyMatrix3(toParent.setFromMatrix4(outer).invert()).multiplyScalar(Math.sign(outer.determinant()));
  }
  if (angle === 0 || !(axis.lengthSq() > 0)) return;
  const at = node * POSE.stride + POSE.quaternion;
  local.fromArray(pose.values, at).premultiply(turn.setFromAxisAngle(axis.normalize(), angle));
  local.toArray(pose.values, at);
  pose.update(node);
}

/** Writes an axis that turns `from` toward `to`, also if they are opposite. Returns the angle. */
export function findTurn(from: Vector3, to: Vector3, axis: Vector3): number {
  const dot = from.dot(to);
  const across = axis.crossVectors(from, to).length();
  if (across < -dot * 1e-9) anyAcross(from, axis);
  return Math.atan2(across, dot);
}

/** A direction at a right angle to `vector`: as near to +Y as there is one, or else to +Z. */
export function anyAcross(vector: Vector3, target: Vector3): Vector3 {
  if (target.set(0, 1, 0).projectOnPlane(vector).lengthSq() < 1e-6) target.set(0, 0, 1).projectOnPlane(vector);
  return target;
}
