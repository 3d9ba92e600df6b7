import { MOTION, POSE } from './pose.js';

/** Added to a quaternion's w, so that one of length 0 comes out as no rotation. */
export const QUATERNION_BIAS = 1e-15;

type Values = Float32Array | Float64Array;

/** Gives `pose` a rotation between two, the short way round. Over a tick, a straight blend is as good as a slerp. */
export function blendRotation(
  from: Values,
  fromAt: number,
  to: Values,
  toAt: number,
  blend: number,
  pose: Float64Array,
): void {
  let alignment = 0;
  for (let part = 0; part < 4; part++) alignment += from[fromAt + part] * to[toAt + part];
  const weight = alignment < 0 ? -blend : blend;
  let lengthSquared = 0;
  for (let part = 0; part < 4; part++) {
    const value = from[fromAt + part] * (1 - blend) + to[toAt + part] * weight + (part === 3 ? QUATERNION_BIAS : 0);
    pose[POSE.quaternion + part] = value;
    lengthSquared += value * value;
  }
  const inverseLength = 1 / Math.sqrt(lengthSquared);
  for (let part = 0; part < 4; part++) pose[POSE.quaternion + part] *= inverseLength;
}

/** Writes the `POSE` between the two of the `MOTION` record at `offset`. */
export function blendMotion(values: Float64Array, offset: number, blend: number, pose: Float64Array): void {
  const from = offset + MOTION.previous;
  const to = offset + MOTION.current;
  for (let field = 0; field < POSE.stride; field++) {
    pose[field] = values[from + field] + (values[to + field] - values[from + field]) * blend;
  }
  const bend = 4 * blend * (1 - blend);
  for (let axis = 0; axis < 3; axis++) pose[POSE.position + axis] += values[offset + MOTION.bend + axis] * bend;
  blendRotation(values, from + POSE.quaternion, values, to + POSE.quaternion, blend, pose);
}
