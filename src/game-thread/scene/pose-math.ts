import { Matrix4, Quaternion, type QuaternionLike, Vector3 } from 'three';
import { POSE } from '../../shared/pose.js';

/** Ten doubles, laid out as `POSE`. A plain array takes a third of the memory of a typed one this small. */
export type Pose = readonly number[];

const { position: POSITION, quaternion: QUATERNION, scale: SCALE } = POSE;
const vector = new Vector3();
const other = new Vector3();
const turn = new Quaternion();
const outer = new Quaternion();
const basis = new Matrix4();
const UP = new Vector3(0, 1, 0);
const plainRotation = { x: 0, y: 0, z: 0, w: 1 };

export function createPose(): number[] {
  // The fraction makes the engine store doubles from the start, so that every pose has the same shape.
  const pose = [0.5, 0, 0, 0, 0, 0, 1, 1, 1, 1];
  pose[0] = 0;
  return pose;
}

/** Takes a point from the pose's own space to the space around it. */
export function applyPose(pose: Pose, point: Vector3): Vector3 {
  point.set(point.x * pose[SCALE], point.y * pose[SCALE + 1], point.z * pose[SCALE + 2]);
  point.applyQuaternion(rotationOf(pose));
  return point.set(point.x + pose[POSITION], point.y + pose[POSITION + 1], point.z + pose[POSITION + 2]);
}

/** The inverse of `applyPose`. An axis of scale 0 has none, and is left unscaled. */
export function unapplyPose(pose: Pose, point: Vector3): Vector3 {
  point.sub(other.fromArray(pose, POSITION)).applyQuaternion(outer.fromArray(pose, QUATERNION).conjugate());
  return point.divide(other.set(pose[SCALE] || 1, pose[SCALE + 1] || 1, pose[SCALE + 2] || 1));
}

/** Writes the pose that `local` has under `parent`, less any shear. Every moving child runs this every tick. */
export function composePoses(parent: Pose, local: Pose, target: number[]): void {
  applyPose(parent, vector.set(local[POSITION], local[POSITION + 1], local[POSITION + 2]));
  target[POSITION] = vector.x;
  target[POSITION + 1] = vector.y;
  target[POSITION + 2] = vector.z;
  const isPlain = parent[SCALE] > 0 && isUniform(parent);
  if (!isPlain) turn.fromArray(local, QUATERNION);
  for (let axis = 0; axis < 3; axis++) {
    target[SCALE + axis] = local[SCALE + axis] * (isPlain ? parent[SCALE] : stretch(parent, turn, axis));
  }
  if (!isPlain) mirror(parent, turn).toArray(target, QUATERNION);
  Quaternion.multiplyQuaternionsFlat(
    target,
    QUATERNION,
    parent as number[],
    QUATERNION,
    isPlain ? (local as number[]) : target,
    QUATERNION,
  );
}

/** The inverse of `composePoses`: the local pose that gives `world` under `parent`. `target` may be `world`. */
export function relatePoses(parent: Pose, world: Pose, target: number[]): void {
  unapplyPose(parent, vector.fromArray(world, POSITION)).toArray(target, POSITION);
  localRotation(parent, turn.fromArray(world, QUATERNION)).toArray(target, QUATERNION);
  for (let axis = 0; axis < 3; axis++) target[SCALE + axis] = world[SCALE + axis] / (stretch(parent, turn, axis) || 1);
}

/** The rotation under `parent` that turns +Z, or with `backward` -Z, from a world pose to a point. It is reused. */
export function rotationToward(pose: Pose, point: readonly number[], backward: boolean, parent?: Pose): Quaternion {
  vector.fromArray(pose, POSITION);
  other.fromArray(point);
  turn.setFromRotationMatrix(backward ? basis.lookAt(vector, other, UP) : basis.lookAt(other, vector, UP));
  return parent ? localRotation(parent, turn) : turn;
}

/** Turns a world rotation into the one that gives it under `parent`. */
export function localRotation(parent: Pose, rotation: Quaternion): Quaternion {
  return mirror(parent, rotation.premultiply(outer.fromArray(parent, QUATERNION).conjugate()));
}

/** Writes the pose halfway between two. */
export function halfway(from: Pose, to: Pose, target: number[]): void {
  let dot = 0;
  for (let index = 0; index < POSE.stride; index++) target[index] = (from[index] + to[index]) / 2;
  for (let index = QUATERNION; index < QUATERNION + 4; index++) dot += from[index] * to[index];
  // Halfway, a slerp is the normalised sum, taken the short way round.
  const sign = dot < 0 ? -1 : 1;
  const length = Math.sqrt(2 + 2 * sign * dot);
  for (let index = QUATERNION; index < QUATERNION + 4; index++)
    target[index] = (from[index] + sign * to[index]) / length;
}

/** As plain fields: a `Quaternion` calls a hook at each change, which costs more than the arithmetic. */
function rotationOf(pose: Pose): QuaternionLike {
  plainRotation.x = pose[QUATERNION];
  plainRotation.y = pose[QUATERNION + 1];
  plainRotation.z = pose[QUATERNION + 2];
  plainRotation.w = pose[QUATERNION + 3];
  return plainRotation;
}

function isUniform(pose: Pose): boolean {
  return pose[SCALE] === pose[SCALE + 1] && pose[SCALE] === pose[SCALE + 2];
}

/** How much a parent's scale lengthens one axis of a child that is turned by `rotation`. */
function stretch(parent: Pose, rotation: Quaternion, axis: number): number {
  const scale = parent[SCALE + axis];
  if (isUniform(parent)) return scale;
  vector.set(0, 0, 0).setComponent(axis, 1).applyQuaternion(rotation).multiply(other.fromArray(parent, SCALE));
  return scale < 0 ? -vector.length() : vector.length();
}

/** Under a negative scale, a rotation is seen in a mirror. */
function mirror(parent: Pose, rotation: Quaternion): Quaternion {
  const x = parent[SCALE] < 0 ? -1 : 1;
  const y = parent[SCALE + 1] < 0 ? -1 : 1;
  const z = parent[SCALE + 2] < 0 ? -1 : 1;
  return rotation.set(rotation.x * y * z, rotation.y * x * z, rotation.z * x * y, rotation.w);
}
