import { Matrix4, Quaternion, Vector3 } from 'three';
import { ORIGIN_GRID, sizeFactorOf } from '../../shared/particles/emitter-batch.js';
import { POSE } from '../../shared/pose.js';
import { BLOCK } from './emitter-block.js';
import type { EmitterMemory } from './emitter-memory.js';
import type { Space } from './module-context.js';

const position = new Vector3();
const quaternion = new Quaternion();
const scale = new Vector3();
const matrix = new Matrix4();
const ZERO = [0, 0, 0];

/** Where a system is from tick to tick, and the origin that its world-space particles are measured from. */
export class SystemFrame {
  readonly origin = [0, 0, 0];
  /** How far the origin moved in this tick. */
  readonly originShift = [0, 0, 0];
  /** The system at the start and the end of this tick, from the origin. */
  readonly from = [0, 0, 0];
  readonly to = [0, 0, 0];
  distance = 0;
  /** Whether anything here is new in this tick, and whether the origin is. */
  changed = false;
  rebased = false;
  private readonly pose: number[] = [];
  private readonly velocity = [0, 0, 0];

  /** Call once a tick, with the pose if it may have changed. After a jump, births leave no trail from the last one. */
  advance(pose: readonly number[] | undefined, jumped: boolean, { dt }: { dt: number }): void {
    const { origin, originShift, from, to, velocity } = this;
    this.changed = pose !== undefined || this.distance > 0;
    this.rebased = false;
    if (!this.changed) return;
    for (let index = 0; pose && index < POSE.stride; index++) this.pose[index] = pose[index];
    for (let axis = 0; axis < 3; axis++) {
      const offset = this.pose[POSE.position + axis] - origin[axis];
      originShift[axis] = Math.abs(offset) > ORIGIN_GRID ? Math.round(offset / ORIGIN_GRID) * ORIGIN_GRID : 0;
      origin[axis] += originShift[axis];
      this.rebased ||= originShift[axis] !== 0;
      from[axis] = (jumped ? offset : to[axis]) - originShift[axis];
      to[axis] = offset - originShift[axis];
      velocity[axis] = (to[axis] - from[axis]) / dt;
    }
    this.distance = Math.sqrt(velocity[0] ** 2 + velocity[1] ** 2 + velocity[2] ** 2) * dt;
  }

  /** Writes the uniforms that take points and directions into an emitter's frame. */
  write(memory: EmitterMemory, space: Space): void {
    const local = space === 'local';
    quaternion.fromArray(this.pose, POSE.quaternion);
    scale.fromArray(this.pose, POSE.scale);
    matrix.compose(position.fromArray(this.to), quaternion, scale);
    const { elements } = local ? matrix.invert() : matrix;
    for (let index = 0; index < 12; index++)
      memory.floats[BLOCK.toFrame + index] = elements[index + Math.floor(index / 3)];
    for (let index = 0; index < 4; index++)
      memory.floats[BLOCK.orientation + index] = this.pose[POSE.quaternion + index];
    memory.floats[BLOCK.scale] = sizeFactorOf(scale);
    memory.setFloats(BLOCK.origin, this.origin);
    memory.setFloats(BLOCK.systemVelocity, local ? ZERO : this.velocity);
    memory.setFloats(BLOCK.birthFrom, local ? ZERO : this.from);
    memory.setFloats(BLOCK.birthTo, local ? ZERO : this.to);
  }
}
