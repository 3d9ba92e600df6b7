import { type Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { POSE } from '../../shared/pose.js';
import { Component } from '../core/component.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import { MotionHistory } from './motion-history.js';
import { applyPose, localRotation, type Pose, unapplyPose } from './pose-math.js';
import { TrackedRotation } from './tracked-rotation.js';
import { TrackedVector } from './tracked-vector.js';
import { TransformNode } from './transform-node.js';

const UP = new Vector3(0, 1, 0);
const eye = new Vector3();
const point = new Vector3();
const turn = new Quaternion();
const basis = new Matrix4();

/** The pose of a `SceneComponent`. Its vectors are views of ten doubles, each made when it is first asked for. */
export abstract class PlacedComponent extends Component {
  /** @internal */
  readonly transformNode: TransformNode<PlacedComponent> = new TransformNode(this);
  #position: Vector3 | undefined;
  #rotation: TrackedRotation | undefined;
  #scale: Vector3 | undefined;
  #history: MotionHistory | undefined;

  /** Relative to the parent, as are `quaternion`, `rotation` and `scale`. */
  get position(): Vector3 {
    this.#position ??= new TrackedVector('position', this.transformNode, POSE.position);
    return this.#position;
  }

  get quaternion(): Quaternion {
    this.#rotation ??= new TrackedRotation(this.transformNode);
    return this.#rotation;
  }

  get rotation(): Euler {
    return (this.quaternion as TrackedRotation).euler;
  }

  get scale(): Vector3 {
    this.#scale ??= new TrackedVector('scale', this.transformNode, POSE.scale);
    return this.#scale;
  }

  /** The pose in the world, laid out as `POSE`. It is current when read, and reading allocates nothing. */
  get worldPose(): Pose {
    return this.transformNode.worldPose;
  }

  /** Counts the jumps of this component and its ancestors. A move across a change of it is not to be interpolated. */
  get teleports(): number {
    return this.transformNode.teleports;
  }

  getWorldPosition(target = new Vector3()): Vector3 {
    return target.fromArray(this.worldPose, POSE.position);
  }

  getWorldQuaternion(target = new Quaternion()): Quaternion {
    return target.fromArray(this.worldPose, POSE.quaternion);
  }

  getWorldScale(target = new Vector3()): Vector3 {
    return target.fromArray(this.worldPose, POSE.scale);
  }

  getWorldMatrix(target = new Matrix4()): Matrix4 {
    return target.compose(this.getWorldPosition(eye), this.getWorldQuaternion(turn), this.getWorldScale(point));
  }

  /** Changes `vector` in place, as in three.js. */
  localToWorld(vector: Vector3): Vector3 {
    return applyPose(this.worldPose, vector);
  }

  worldToLocal(vector: Vector3): Vector3 {
    return unapplyPose(this.worldPose, vector);
  }

  /** Turns to a point in the world: with -Z for a camera or a light, and +Z for all else. */
  lookAt(point: VectorLike): this;
  lookAt(x: number, y: number, z: number): this;
  lookAt(first: VectorLike | number, y?: number, z?: number): this {
    const given = toTuple('the point to look at', typeof first === 'number' ? [first, y ?? NaN, z ?? NaN] : first);
    this.getWorldPosition(eye);
    point.fromArray(given);
    if (this.facesBackward) basis.lookAt(eye, point, UP);
    else basis.lookAt(point, eye, UP);
    turn.setFromRotationMatrix(basis);
    const { parent } = this.transformNode;
    this.quaternion.copy(parent ? localRotation(parent.worldPose, turn) : turn);
    return this;
  }

  /** Moves to `position`, if given, and shows this tick's move as a jump, with no streak and no trail. Children too. */
  teleport(position?: VectorLike): this {
    if (position !== undefined) this.position.fromArray(toTuple('position', position));
    this.transformNode.teleport();
    return this;
  }

  /** Whether `lookAt` points -Z at its target. */
  protected get facesBackward(): boolean {
    return false;
  }

  /** Called when the world pose changes for the first time since `worldPose` was read. Read it later, not here. */
  protected onMove(): void {
    this.markChanged();
  }

  /** For a pose that is worked out, such as a bone's: writes it, relative to the parent, when it is next needed. */
  protected computePose?(pose: number[]): void;

  /** Says that `computePose` would now give another answer. */
  protected markMoved(): void {
    this.transformNode.markMoved();
  }

  /** Writes a `MOTION` record: from the world pose at the last call to the one now. */
  protected writeMotion(values: Float64Array, offset: number): void {
    this.#history ??= new MotionHistory();
    this.#history.write(this.transformNode, this.link, values, offset);
  }

  /** @internal */
  setLocalPose(pose: Pose): void {
    this.position.fromArray(pose, POSE.position);
    this.quaternion.fromArray(pose, POSE.quaternion);
    this.scale.fromArray(pose, POSE.scale);
  }
}
