import type { Object3D } from 'three';
import { POSE } from '../../shared/pose.js';
import { blendMotion } from '../../shared/pose-blend.js';

const pose = new Float64Array(POSE.stride);

type Posed = Pick<Object3D, 'position' | 'quaternion' | 'scale'>;

/** Poses `object` between the two poses of the `MOTION` record at `offset`. */
export function applyMotion(object: Posed, values: Float64Array, offset: number, blend: number): void {
  blendMotion(values, offset, blend, pose);
  object.position.fromArray(pose, POSE.position);
  object.quaternion.fromArray(pose, POSE.quaternion);
  object.scale.fromArray(pose, POSE.scale);
}
