import { type Object3D, Quaternion, Vector3 } from 'three';
import { MOTION, POSE } from '../../shared/pose.js';

const vector = new Vector3();
const quaternion = new Quaternion();

type Posed = Pick<Object3D, 'position' | 'quaternion' | 'scale'>;

/** Poses `object` between the two poses of the `MOTION` record at `offset`. */
export function applyMotion(object: Posed, values: Float64Array, offset: number, blend: number): void {
  const from = offset + MOTION.previous;
  const to = offset + MOTION.current;
  object.position.fromArray(values, from + POSE.position).lerp(vector.fromArray(values, to + POSE.position), blend);
  object.position.addScaledVector(vector.fromArray(values, offset + MOTION.bend), 4 * blend * (1 - blend));
  object.scale.fromArray(values, from + POSE.scale).lerp(vector.fromArray(values, to + POSE.scale), blend);
  object.quaternion.fromArray(values, from + POSE.quaternion);
  object.quaternion.slerp(quaternion.fromArray(values, to + POSE.quaternion), blend);
}
