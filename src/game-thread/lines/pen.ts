import { Matrix4, Quaternion, Vector3 } from 'three';
import { BYTE_MAX, KIND, LOOP_SIZE } from '../../shared/lines/line-records.js';
import type { LineBatcher } from './line-batcher.js';

export const TURN = 2 * Math.PI;
const STEPS_A_TURN = 48;
/** Points that are nearer than this share of their path's size differ only by rounding. */
const SAME_POINT = 1e-6;
/** The room of a longer path is given back. */
const KEPT_POINTS = 2 ** 16;
const UP = new Vector3(0, 1, 0);
const point = new Vector3();
const turn = new Quaternion();

/** Traces paths in a frame of its own, and hands them to a batcher as lines or triangles. */
export class Pen {
  /** From the pen's space to the world's. It may be projective. */
  readonly frame = new Matrix4();
  /** The first `count` points of it are the path so far, in world space. */
  readonly path: number[] = [];
  count = 0;

  constructor(private readonly batcher: LineBatcher) {}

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

  /** Draws the path as lines, and ends it. */
  stroke(): void {
    const { batcher, path } = this;
    const { style, points } = batcher;
    let { count } = this;
    this.count = style.travelled = 0;
    // An opaque joint may be drawn twice.
    const hasJoints = count > 2 && style.color.alpha < BYTE_MAX;
    const size = hasJoints ? sizeOf(path, count) : 0;
    if (hasJoints) count = dropRepeats(path, count, size * SAME_POINT);
    const isClosed = hasJoints && count > 3 && areNear(path, 0, count - 1, size * SAME_POINT);
    for (let index = 0; index < count - 1; index++) {
      const before = index === 0 && isClosed ? count - 2 : index - 1;
      const isJoined = hasJoints && before >= 0;
      this.take(0, index);
      this.take(1, index + 1);
      if (isJoined) this.take(2, before);
      points[LOOP_SIZE] = index === 0 ? size : 0;
      batcher.emit(isJoined ? KIND.joined : KIND.line);
      if (style.period === 0) continue;
      style.travelled += point.set(points[3] - points[0], points[4] - points[1], points[5] - points[2]).length();
    }
    this.shrink();
  }

  /** Draws each three points of the path, or each three that `indices` name, as a triangle, and ends it. */
  fill(indices?: ArrayLike<number>): void {
    const { batcher } = this;
    const { depth, color } = batcher.style;
    const count = indices?.length ?? this.count;
    this.count = 0;
    for (let index = 0; index < count; index++) {
      this.take(index % 3, indices ? indices[index] : index);
      if (index % 3 === 2) batcher.emit(depth === 0 && color.alpha === BYTE_MAX ? KIND.solid : KIND.blended);
    }
    this.shrink();
  }

  private shrink(): void {
    if (this.path.length > 3 * KEPT_POINTS) this.path.length = 0;
  }

  private take(corner: number, index: number): void {
    for (let axis = 0; axis < 3; axis++) this.batcher.points[corner * 3 + axis] = this.path[index * 3 + axis];
  }
}

/** The longest side of the box round a path. */
function sizeOf(path: number[], count: number): number {
  let size = 0;
  for (let axis = 0; axis < 3; axis++) {
    let least = Infinity;
    let most = -Infinity;
    for (let at = axis; at < 3 * count; at += 3) {
      least = Math.min(least, path[at]);
      most = Math.max(most, path[at]);
    }
    size = Math.max(size, most - least);
  }
  return size;
}

/**
 * A line leaves out only what the one before it covers, so a line of no length would hide a joint from the next. Returns
 * how many points are left, which is two for a dot.
 */
function dropRepeats(path: number[], count: number, tolerance: number): number {
  let kept = 1;
  for (let index = 1; index < count; index++) {
    if (areNear(path, index, kept - 1, tolerance)) continue;
    for (let axis = 0; axis < 3; axis++) path[3 * kept + axis] = path[3 * index + axis];
    kept++;
  }
  return Math.max(kept, 2);
}

function areNear(path: number[], first: number, second: number, tolerance: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (Math.abs(path[3 * first + axis] - path[3 * second + axis]) > tolerance) return false;
  }
  return true;
}
