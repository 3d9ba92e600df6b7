import { type Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { checkBoolean, checkFunction, checkNumber } from '../../shared/check.js';
import { POSE } from '../../shared/pose.js';
import type { UserData } from '../../shared/user-data.js';
import { Component } from '../core/component.js';
import type { World } from '../core/world.js';
import { readVector, toTuple, type VectorLike } from '../values/vector.js';
import { addChildren, addSubtree, attachChild, moveUnder, removeChildren, removeSubtree } from './hierarchy.js';
import { MotionHistory } from './motion-history.js';
import { applyPose, type Pose, rotationToward, unapplyPose } from './pose-math.js';
import { TrackedRotation } from './tracked-rotation.js';
import { TrackedVector } from './tracked-vector.js';
import { TransformNode } from './transform-node.js';

const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();
const coordinates = [0, 0, 0];
const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/**
 * A component with a place in the world and in a hierarchy, used like an `Object3D`. Children move, hide, enter a
 * world and leave it with their parent.
 *
 * @example
 * const turret = new Group().add(barrel, lamp);
 * world.add(turret);
 * turret.rotation.y += 0.1;
 */
export abstract class SceneComponent extends Component {
  /** @internal */
  readonly transformNode: TransformNode<SceneComponent> = new TransformNode(this);
  /** For `getObjectByName`. It need not be unique. */
  name = '';
  #userData: UserData | undefined;
  // Views of the node's ten doubles, each made when it is first asked for.
  #position: Vector3 | undefined;
  #rotation: TrackedRotation | undefined;
  #scale: Vector3 | undefined;

  #history: MotionHistory | undefined;

  /** Yours, for anything. It stays on the game thread. */
  get userData(): UserData {
    this.#userData ??= {};
    return this.#userData;
  }

  set userData(userData: UserData) {
    this.#userData = userData;
  }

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

  /** The direction that `lookAt` aims. */
  getWorldDirection(target = new Vector3()): Vector3 {
    return target.set(0, 0, this.facesBackward ? -1 : 1).applyQuaternion(this.getWorldQuaternion(rotation));
  }

  getWorldMatrix(target = new Matrix4()): Matrix4 {
    return target.compose(
      this.getWorldPosition(position),
      this.getWorldQuaternion(rotation),
      this.getWorldScale(scale),
    );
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
    this.quaternion.copy(rotationToward(this.worldPose, given, this.facesBackward, this.parent?.worldPose));
    return this;
  }

  /** Turns about an axis in its own space, by radians. */
  rotateOnAxis(axis: VectorLike, angle: number): this {
    this.quaternion.multiply(turnAbout(axis, angle));
    return this;
  }

  /** As in three.js, the axis is in the parent's space, which is the world's unless a parent is turned. */
  rotateOnWorldAxis(axis: VectorLike, angle: number): this {
    this.quaternion.premultiply(turnAbout(axis, angle));
    return this;
  }

  rotateX(angle: number): this {
    return this.rotateOnAxis(X, angle);
  }

  rotateY(angle: number): this {
    return this.rotateOnAxis(Y, angle);
  }

  rotateZ(angle: number): this {
    return this.rotateOnAxis(Z, angle);
  }

  /** Turns it in the parent's space. */
  applyQuaternion(quaternion: Quaternion): this {
    this.quaternion.premultiply(quaternion);
    return this;
  }

  /** Moves along an axis in its own space. Its scale does not count. */
  translateOnAxis(axis: VectorLike, distance: number): this {
    const { position, quaternion } = this;
    position.addScaledVector(readAxis(axis).applyQuaternion(quaternion), checkNumber('distance', distance));
    return this;
  }

  translateX(distance: number): this {
    return this.translateOnAxis(X, distance);
  }

  translateY(distance: number): this {
    return this.translateOnAxis(Y, distance);
  }

  translateZ(distance: number): this {
    return this.translateOnAxis(Z, distance);
  }

  /** Moves to `position`, if given, and shows this tick's move as a jump, with no streak and no trail. Children too. */
  teleport(position?: VectorLike): this {
    if (position !== undefined) this.position.fromArray(toTuple('position', position));
    this.transformNode.teleport();
    return this;
  }

  get parent(): SceneComponent | undefined {
    return this.transformNode.parent?.owner;
  }

  /** A new list, in no fixed order. */
  get children(): SceneComponent[] {
    return this.transformNode.children.map(({ owner }) => owner);
  }

  /** Calls `callback` with it and with all that is under it, parents first. */
  traverse(callback: (component: SceneComponent) => void): void {
    checkFunction('callback', callback)(this);
    for (const child of this.traversedChildren) child.traverse(callback);
  }

  /** It, or something under it, that has this name. */
  getObjectByName(name: string): SceneComponent | undefined {
    let found = this.name === name ? (this as SceneComponent) : undefined;
    for (const child of this.children) found ??= child.getObjectByName(name);
    return found;
  }

  /** @internal What `traverse` visits next. */
  get traversedChildren(): SceneComponent[] {
    return this.children;
  }

  get visible(): boolean {
    return this.transformNode.visible;
  }

  set visible(visible: boolean) {
    this.transformNode.setVisible(checkBoolean('visible', visible));
  }

  /** Whether it and all its ancestors are visible. */
  get shown(): boolean {
    return this.transformNode.shown;
  }

  /** Takes children, which keep their local poses and so jump to their new places. */
  add(...children: SceneComponent[]): this {
    addChildren(this, children);
    return this;
  }

  /** Takes a child, which stays where it is in the world. */
  attach(child: SceneComponent): this {
    attachChild(this, child);
    return this;
  }

  /** Leaves the parent, and stays where it is in the world. */
  detach(): this {
    if (this.parent) moveUnder(undefined, this);
    return this;
  }

  /** Takes children away from this component and out of the world. What is not its child is left alone. */
  remove(...children: SceneComponent[]): this {
    removeChildren(this, children);
    return this;
  }

  /** @internal */
  override afterAdd(world: World): void {
    addSubtree(this, world);
  }

  /** @internal */
  override afterRemove(world: World): void {
    removeSubtree(this, world);
  }

  /** @internal Throws if it cannot go under `parent`. */
  checkParent?(parent: SceneComponent): void;

  /** @internal Whether it stays in the world when its parent leaves, as the camera must. */
  get outlivesParent(): boolean {
    return false;
  }

  /** Called when `shown` changes. */
  protected onShownChange(): void {
    this.markChanged();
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

/** A parent that draws nothing. */
export class Group extends SceneComponent {
  readonly proxy = undefined;

  protected override onMove(): void {}
}

function readAxis(axis: VectorLike): Vector3 {
  return position.fromArray(readVector('axis', axis, coordinates));
}

function turnAbout(axis: VectorLike, angle: number): Quaternion {
  return rotation.setFromAxisAngle(readAxis(axis).normalize(), checkNumber('angle', angle)).normalize();
}
