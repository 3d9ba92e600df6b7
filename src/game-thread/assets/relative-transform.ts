import { Matrix4, Quaternion, Vector3 } from 'three';
import type { ModelNode } from '../../shared/assets/model-data.js';
import { IDENTITY } from './pose.js';

export type NodeTransform = Pick<ModelNode, 'position' | 'quaternion' | 'scale'>;

/** Of an axis's length. A file's quaternions are rounded to floats. */
const TOLERANCE = 1e-6;

export function matrixOf({ position, quaternion, scale }: NodeTransform): Matrix4 {
  return new Matrix4().compose(new Vector3(...position), new Quaternion(...quaternion), new Vector3(...scale));
}

/** The transform that puts a child of `outer` at `own`. None if `outer` is flat, or if that would take a shear. */
export function relativeTransform(outer: Matrix4, own: Matrix4): NodeTransform | undefined {
  if (own.equals(outer)) return IDENTITY;
  const relative = outer.clone().invert().multiply(own);
  if (relative.determinant() === 0) return undefined;
  const [position, quaternion, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  relative.decompose(position, quaternion, scale);
  const transform = { position: [...position], quaternion: [...quaternion.normalize()], scale: [...scale] };
  const { elements } = matrixOf(transform);
  const isExact = (value: number, at: number) =>
    at >= 12 || Math.abs(value - elements[at]) <= TOLERANCE * Math.abs(transform.scale[at >> 2]);
  return relative.elements.every(isExact) ? transform : undefined;
}
