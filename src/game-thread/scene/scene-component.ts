import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { invalid } from '../../shared/check.js';
import { MOTION, POSE } from '../../shared/pose.js';
import { Component } from '../component.js';
import type { ComponentLink } from '../component-link.js';
import { toTuple, type VectorLike } from '../values/vector.js';
import { TrackedVector } from './tracked-vector.js';

const UP = new Vector3(0, 1, 0);
const target = new Vector3();
const basis = new Matrix4();

/** A component with a place in the world. `position`, `quaternion`, `rotation` and `scale` work as in three.js. */
export abstract class SceneComponent extends Component {
  readonly position: Vector3;
  readonly quaternion = new Quaternion();
  readonly scale: Vector3;
  /** Whether `lookAt` points -Z at its target, as a camera's does, or +Z. */
  protected readonly facesBackward: boolean = false;
  /** The pose that `writeMotion` last wrote. Empty before the first, and after a teleport. */
  private readonly lastPose: number[] = [];
  private euler: Euler | undefined;
  private turningByEuler = false;

  constructor() {
    super();
    const onMove = () => this.onMove();
    this.position = new TrackedVector('position', 0, onMove);
    this.scale = new TrackedVector('scale', 1, onMove);
    const valid = new Quaternion();
    onChange(this.quaternion, () => {
      const { x, y, z, w } = this.quaternion;
      if (!Number.isFinite(x + y + z + w)) {
        this.quaternion.copy(valid);
        throw invalid('the rotation', 'finite', [x, y, z, w]);
      }
      valid.set(x, y, z, w);
      if (!this.turningByEuler) this.euler?.setFromQuaternion(this.quaternion, undefined, false);
      this.onMove();
    });
  }

  get rotation(): Euler {
    if (this.euler) return this.euler;
    const euler = new Euler().setFromQuaternion(this.quaternion);
    onChange(euler, () => {
      this.turningByEuler = Number.isFinite(euler.x + euler.y + euler.z);
      this.quaternion.setFromEuler(euler);
      this.turningByEuler = false;
    });
    this.euler = euler;
    return euler;
  }

  lookAt(point: VectorLike): this;
  lookAt(x: number, y: number, z: number): this;
  lookAt(first: VectorLike | number, y?: number, z?: number): this {
    target.fromArray(toTuple('the point to look at', typeof first === 'number' ? [first, y ?? NaN, z ?? NaN] : first));
    if (this.facesBackward) basis.lookAt(this.position, target, UP);
    else basis.lookAt(target, this.position, UP);
    this.quaternion.setFromRotationMatrix(basis);
    return this;
  }

  /** Moves to `position`, if given, and shows this tick's move as a jump, with no streak and no trail. */
  teleport(position?: VectorLike): this {
    if (position) this.position.fromArray(toTuple('position', position));
    this.lastPose.length = 0;
    this.onMove();
    return this;
  }

  /** A subclass that overrides this calls it too. */
  override onRemove(_link: ComponentLink): void {
    this.lastPose.length = 0;
  }

  protected onMove(): void {
    this.markChanged();
  }

  /** Writes a `MOTION` record: the pose at the last call, and the pose now. */
  protected writeMotion(values: Float64Array, offset: number): void {
    const { lastPose } = this;
    const current = offset + MOTION.current;
    this.position.toArray(values, current + POSE.position);
    this.quaternion.toArray(values, current + POSE.quaternion);
    this.scale.toArray(values, current + POSE.scale);
    const jumped = lastPose.length === 0;
    for (let index = 0; index < POSE.stride; index++) {
      const value = values[current + index];
      values[offset + MOTION.previous + index] = jumped ? value : lastPose[index];
      lastPose[index] = value;
    }
  }
}

/** The hook with which three's own `Object3D` keeps its rotations in step. Its typings leave it out. */
function onChange(rotation: Quaternion | Euler, callback: () => void): void {
  (rotation as unknown as { _onChange(callback: () => void): void })._onChange(callback);
}
