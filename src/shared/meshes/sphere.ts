import { defineLayout } from '../layout.js';
import { POSE } from '../pose.js';

export const SPHERE = defineLayout({ x: 1, y: 1, z: 1, radius: 1 });

/** Writes the sphere that holds `sphere` once it is moved, turned and scaled by `pose`. */
export function placeSphere(sphere: ArrayLike<number>, pose: ArrayLike<number>, target: Float64Array, at = 0): void {
  const scaleX = pose[POSE.scale];
  const scaleY = pose[POSE.scale + 1];
  const scaleZ = pose[POSE.scale + 2];
  const x = sphere[SPHERE.x] * scaleX;
  const y = sphere[SPHERE.y] * scaleY;
  const z = sphere[SPHERE.z] * scaleZ;
  const axisX = pose[POSE.quaternion];
  const axisY = pose[POSE.quaternion + 1];
  const axisZ = pose[POSE.quaternion + 2];
  const w = pose[POSE.quaternion + 3];
  const crossX = axisY * z - axisZ * y + w * x;
  const crossY = axisZ * x - axisX * z + w * y;
  const crossZ = axisX * y - axisY * x + w * z;
  target[at + SPHERE.x] = pose[POSE.position] + x + 2 * (axisY * crossZ - axisZ * crossY);
  target[at + SPHERE.y] = pose[POSE.position + 1] + y + 2 * (axisZ * crossX - axisX * crossZ);
  target[at + SPHERE.z] = pose[POSE.position + 2] + z + 2 * (axisX * crossY - axisY * crossX);
  target[at + SPHERE.radius] = sphere[SPHERE.radius] * Math.max(Math.abs(scaleX), Math.abs(scaleY), Math.abs(scaleZ));
}

/** Whether the scale at `at`, by default a pose's, turns a shape inside out, so that its triangles wind the other way. */
export function isMirrored(values: ArrayLike<number>, at = POSE.scale): boolean {
  return values[at] * values[at + 1] * values[at + 2] < 0;
}
