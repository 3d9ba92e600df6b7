import { Quaternion, Vector3 } from 'three';
import { POSE } from '../../shared/pose.js';

/** Ten doubles, laid out as `POSE`. A plain array takes a third of the memory of a typed one this small. */
export type Pose = readonly number[];

const { position: POSITION, quaternion: QUATERNION, scale: SCALE } = POSE;
const vector = new Vector3();
const other = new Vector3();
const turn = new Quaternion();
const outer = new Quaternion();

export function createPose(): number[] {
  // The fraction makes the engine store doubles from the start, so that every pose has the same shape.
  const pose = [0.5, 0, 0, 0, 0, 0, 1, 1, 1, 1];
  pose[0] = 0;
  return pose;
}

export function copyPose(from: Pose, to: { [index: number]: number }, offset = 0): void {
  for (let index = 0; index < POSE.stride; index++) to[offset + index] = from[index];
}

/** Takes a point from the pose's own space to the space around it. */
export function applyPose(pose: Pose, point: Vector3): Vector3 {
  point.multiply(other.fromArray(pose, SCALE)).applyQuaternion(outer.fromArray(pose, QUATERNION));
  return point.add(other.fromArray(pose, POSITION));
}

/** The inverse of `applyPose`. An axis of scale 0 has none, and is left unscaled. */
export function unapplyPose(pose: Pose, point: Vector3): Vector3 {
  point.sub(other.fromArray(pose, POSITION)).applyQuaternion(outer.fromArray(pose, QUATERNION).conjugate());
  return point.divide(other.set(pose[SCALE] || 1, pose[SCALE + 1] || 1, pose[SCALE + 2] || 1));
}

/** Writes the pose that `local` has under `parent`, less any shear. `target` may be `local`. */
export function composePoses(parent: Pose, local: Pose, target: number[]): void {
  applyPose(parent, vector.fromArray(local, POSITION)).toArray(target, POSITION);
  turn.fromArray(local, QUATERNION);
  for (let axis = 0; axis < 3; axis++) target[SCALE + axis] = local[SCALE + axis] * stretch(parent, turn, axis);
  mirror(parent, turn).premultiply(outer.fromArray(parent, QUATERNION)).toArray(target, QUATERNION);
}

/** The inverse of `composePoses`: the local pose that gives `world` under `parent`. `target` may be `world`. */
export function relatePoses(parent: Pose, world: Pose, target: number[]): void {
  unapplyPose(parent, vector.fromArray(world, POSITION)).toArray(target, POSITION);
  localRotation(parent, turn.fromArray(world, QUATERNION)).toArray(target, QUATERNION);
  for (let axis = 0; axis < 3; axis++) target[SCALE + axis] = world[SCALE + axis] / (stretch(parent, turn, axis) || 1);
}

/** Turns a world rotation into the one that gives it under `parent`. */
export function localRotation(parent: Pose, rotation: Quaternion): Quaternion {
  return mirror(parent, rotation.premultiply(outer.fromArray(parent, QUATERNION).conjugate()));
}

/** Writes the pose halfway between `to` and the one at `offset` in `from`. */
export function halfway(from: Pose, offset: number, to: Pose, target: number[]): void {
  for (let index = 0; index < POSE.stride; index++) target[index] = (from[offset + index] + to[index]) / 2;
  turn.fromArray(from, offset + QUATERNION).slerp(outer.fromArray(to, QUATERNION), 0.5);
  turn.toArray(target, QUATERNION);
}

/** How much a parent's scale lengthens one axis of a child that is turned by `rotation`. */
function stretch(parent: Pose, rotation: Quaternion, axis: number): number {
  const scale = parent[SCALE + axis];
  if (parent[SCALE] === parent[SCALE + 1] && parent[SCALE] === parent[SCALE + 2]) return scale;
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
