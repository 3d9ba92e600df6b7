import { Matrix4, Quaternion, Vector3, Vector4 } from 'three';
import { ORIGIN_GRID, sizeFactorOf } from '../../../shared/particles/emitter-batch.js';
import { MOTION, POSE } from '../../../shared/pose.js';
import { BLOCK } from '../effect/emitter-block.js';
import type { Space } from '../effect/module-context.js';
import type { EmitterMemory } from './emitter-memory.js';

/** How a system got to where it is: along a path, by a teleport, or with a restart, which resumes if it was spawning. */
export type Arrival = 'path' | 'teleport' | 'restart' | 'resume';

const position = new Vector3();
const quaternion = new Quaternion();
const lastVelocity = new Vector3();
const scale = new Vector3();
const matrix = new Matrix4();
const [firstTurn, lastTurn, middleTurn] = [new Vector4(), new Vector4(), new Vector4()];
const ZERO = [0, 0, 0];

/** Where a system is from tick to tick, and the origin that its world-space particles are measured from. */
export class SystemFrame {
  readonly origin = [0, 0, 0];
  /** How far the origin moved in this tick. */
  readonly originShift = [0, 0, 0];
  /** The length of the path along which this tick's births lie. */
  distance = 0;
  /** Whether anything here is new in this tick, and whether the origin is. */
  changed = false;
  rebased = false;
  /** Whether it was put where it is in this tick, and did not travel there. */
  jumped = false;
  /** Whether its turn or its scale changes along the path. */
  turning = false;
  /** Only its `bend` is used. */
  readonly motion = new Float64Array(MOTION.stride);
  /** The system's pose at the start and the end of this tick, from the origin. */
  private readonly from: number[] = Array(POSE.stride).fill(0);
  private readonly to: number[] = Array(POSE.stride).fill(0);
  private readonly velocity = new Vector3();
  /** The last tick's velocity, had it not jumped. */
  private readonly pace = new Vector3();
  private moved = false;

  /** Call once a tick, with the pose if it may have changed. */
  advance(pose: readonly number[] | undefined, arrival: Arrival, { dt }: { dt: number }): void {
    const { origin, originShift, from, to, velocity, pace } = this;
    this.changed = pose !== undefined || this.moved;
    this.moved = pose !== undefined;
    this.rebased = false;
    if (!this.changed) return;
    for (let index = 0; index < POSE.stride; index++) {
      from[index] = to[index];
      if (pose) to[index] = pose[index];
    }
    for (let axis = 0; pose && axis < 3; axis++) {
      const offset = pose[POSE.position + axis] - origin[axis];
      originShift[axis] = Math.abs(offset) > ORIGIN_GRID ? Math.round(offset / ORIGIN_GRID) * ORIGIN_GRID : 0;
      origin[axis] += originShift[axis];
      this.rebased ||= originShift[axis] !== 0;
      from[POSE.position + axis] -= originShift[axis];
      to[POSE.position + axis] = offset - originShift[axis];
    }
    const expected = lastVelocity.copy(arrival === 'resume' ? pace : velocity);
    velocity.fromArray(to, POSE.position).sub(position.fromArray(from, POSE.position)).divideScalar(dt);
    // A restart in the middle of a steady move is no jump. Any other is a pooled effect's, put in its new place.
    this.jumped =
      arrival === 'teleport' || (arrival !== 'path' && velocity.distanceTo(expected) >= expected.length() / 2);
    pace.copy(velocity);
    if (this.jumped) velocity.setScalar(0);
    const hasPath = !this.jumped && arrival !== 'restart';
    this.distance = hasPath ? velocity.length() * dt : 0;
    this.turning = false;
    for (let index = 0; index < POSE.stride; index++) {
      if (!hasPath) from[index] = to[index];
      this.turning ||= index >= POSE.quaternion && from[index] !== to[index];
    }
  }

  /** A copy to `write` from later. */
  clone(): SystemFrame {
    const copy = new SystemFrame();
    const { origin, originShift, distance, changed, rebased, jumped, turning, motion } = this;
    Object.assign(copy.from, this.from);
    Object.assign(copy.to, this.to);
    copy.velocity.copy(this.velocity);
    const rest = { origin, originShift, distance, changed, rebased, jumped, turning, motion };
    return Object.assign(copy, structuredClone(rest));
  }

  /** Writes the uniforms that take points and directions into an emitter's frame, and those that place newborns. */
  write(memory: EmitterMemory, space: Space): void {
    const local = space === 'local';
    position.fromArray(this.to, POSE.position);
    quaternion.fromArray(this.to, POSE.quaternion);
    scale.fromArray(this.to, POSE.scale);
    const { elements } = local ? composeInverse() : matrix.compose(position, quaternion, scale);
    for (let index = 0; index < 12; index++)
      memory.floats[BLOCK.toFrame + index] = elements[index + Math.floor(index / 3)];
    memory.setFloats(BLOCK.origin, this.origin);
    if (local) return void memory.setFloats(BLOCK.birthFrom, ZERO);
    this.velocity.toArray(memory.floats, BLOCK.systemVelocity);
    position.fromArray(this.motion, MOTION.bend).multiplyScalar(4).toArray(memory.floats, BLOCK.bend);
    this.writePath(memory, this.from);
  }

  /** Until the next `write`, births come where the system is now, or at a point of the emitter's space. */
  writeBirthPlace(memory: EmitterMemory, space: Space, at: readonly number[] | undefined): void {
    const local = space === 'local';
    if (!local) this.writePath(memory, this.to);
    if (!at && !local) return;
    for (let axis = 0; axis < 3; axis++)
      memory.floats[BLOCK.birthFrom + axis] = (at?.[axis] ?? 0) - (local ? 0 : this.origin[axis]);
  }

  private writePath({ floats }: EmitterMemory, from: readonly number[]): void {
    const { to } = this;
    position.fromArray(from, POSE.position).toArray(floats, BLOCK.birthFrom);
    position.fromArray(to, POSE.position).toArray(floats, BLOCK.birthTo);
    scale.fromArray(from, POSE.scale).toArray(floats, BLOCK.scaleFrom);
    floats[BLOCK.scaleFrom + 3] = sizeFactorOf(scale);
    scale.fromArray(to, POSE.scale).toArray(floats, BLOCK.scaleTo);
    floats[BLOCK.scaleTo + 3] = sizeFactorOf(scale);

    firstTurn.fromArray(from, POSE.quaternion);
    if (lastTurn.fromArray(to, POSE.quaternion).dot(firstTurn) < 0) firstTurn.negate();
    middleTurn.addVectors(firstTurn, lastTurn);
    const tangent = lastTurn.sub(firstTurn);
    floats[BLOCK.turnAngle] = Math.atan2(tangent.length(), middleTurn.length());
    middleTurn.normalize().toArray(floats, BLOCK.turnMiddle);
    tangent.normalize().toArray(floats, BLOCK.turnTangent);
  }
}

/** The inverse of the pose in `position`, `quaternion` and `scale`. A flattened axis does not spoil the other two. */
function composeInverse(): Matrix4 {
  scale.set(scale.x && 1 / scale.x, scale.y && 1 / scale.y, scale.z && 1 / scale.z);
  matrix.makeRotationFromQuaternion(quaternion).scale(scale).transpose();
  return matrix.setPosition(position.negate().applyMatrix4(matrix));
}
