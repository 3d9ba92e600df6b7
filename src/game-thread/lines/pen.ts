import { Matrix4, Quaternion, Vector3 } from 'three';
import type { LineSink } from './line-sink.js';
import type { LineStyle } from './line-style.js';
import type { TickBatch } from './tick-batch.js';

export const TURN = 2 * Math.PI;
const STEPS_A_TURN = 48;
/** The room of a longer path is given back. */
const KEPT_POINTS = 2 ** 16;
const UP = new Vector3(0, 1, 0);
const point = new Vector3();
const turn = new Quaternion();

/** Traces paths in a frame of its own, and hands them on as lines or triangles. */
export class Pen {
  /** From the pen's space to the world's. It may be projective. */
  readonly frame = new Matrix4();
  /** The first `count` points of it are the path so far, in world space. */
  readonly path: number[] = [];
  count = 0;
  sink!: LineSink;

  constructor(private readonly style: LineStyle) {}

  /** Puts the frame at `origin` with its Y along `axis`, and returns the length of that. */
  aim(origin: Vector3, axis = UP): number {
    const length = axis.length();
    turn.setFromUnitVectors(UP, length > 0 ? point.copy(axis).divideScalar(length) : UP);
    this.frame.makeRotationFromQuaternion(turn).setPosition(origin);
    return length;
  }

  to(x: number, y: number, z: number): this {
    point
      .set(x, y, z)
      .applyMatrix4(this.frame)
      .toArray(this.path, 3 * this.count++);
    return this;
  }

  /** Goes to corners of the cube from -1 to 1. Each digit has a bit for each axis. */
  corners(digits: string): this {
    for (let index = 0; index < digits.length; index++) {
      const bits = Number(digits[index]);
      this.to((bits & 1) * 2 - 1, (bits & 2) - 1, (bits & 4) / 2 - 1);
    }
    return this;
  }

  /** Goes round the point at height `y`, in the plane across one axis. Those across X and Z rise first. */
  arc(across: 'x' | 'y' | 'z', y: number, radius: number, start = 0, angle = TURN): this {
    const steps = Math.ceil((Math.abs(angle) / TURN) * STEPS_A_TURN) || 1;
    for (let step = 0; step <= steps; step++) {
      // A whole turn ends exactly where it began, which closes the path.
      const at = start + (((step / steps) * angle) % TURN);
      const cos = radius * Math.cos(at);
      const sin = radius * Math.sin(at);
      if (across === 'y') this.to(cos, y, -sin);
      else this.to(across === 'z' ? cos : 0, y + sin, across === 'x' ? cos : 0);
    }
    return this;
  }

  /** Draws four lines from a circle at the origin to one at height `y`, and the circles that have a radius. */
  tube(lowRadius: number, y: number, highRadius: number): void {
    if (lowRadius > 0) this.arc('y', 0, lowRadius).stroke();
    if (highRadius > 0) this.arc('y', y, highRadius).stroke();
    for (let side = 0; side < 4; side++) {
      const x = (side - 1) % 2;
      const z = (side - 2) % 2;
      this.to(x * lowRadius, 0, z * lowRadius);
      this.to(x * highRadius, y, z * highRadius).stroke();
    }
  }

  /** Draws the path as lines, and ends it. Returns their batch if it is for one tick. */
  stroke(): TickBatch | undefined {
    const batch = this.sink.stroke(this.style, this.path, this.end());
    this.shrink();
    return batch;
  }

  /** Draws each three points of the path, or each three that `indices` name, as a triangle, and ends it. */
  fill(indices?: ArrayLike<number>): void {
    this.sink.fill(this.style, this.path, this.end(), indices);
    this.shrink();
  }

  private end(): number {
    const { count } = this;
    this.count = 0;
    return count;
  }

  private shrink(): void {
    if (this.path.length > 3 * KEPT_POINTS) this.path.length = 0;
  }
}
