import type { Primitive } from '../../shared/assets/model-data.js';
import { boxOf } from './pose.js';

/** In WebGL 2 this 16-bit index restarts the primitive, so no vertex may have it. */
const RESTART_INDEX = 0xffff;

export interface PrimitiveSource extends Pick<Primitive, 'mode' | 'attributes' | 'morphTargets'> {
  /** All below the number of vertices. */
  index: ArrayLike<number>;
  /** For positions that are measured already. */
  box?: Primitive['box'];
}

/** Measures a primitive, and gives its index the narrowest format. */
export function finishPrimitive({ mode, attributes, index: corners, morphTargets, box }: PrimitiveSource): Primitive {
  const { position } = attributes;
  const vertexCount = position.length / 3;
  const index = vertexCount <= RESTART_INDEX ? new Uint16Array(corners) : new Uint32Array(corners);
  const present = Object.entries(attributes).filter(([, array]) => array);
  return {
    mode,
    vertexCount,
    attributes: Object.fromEntries(present) as never,
    index,
    morphTargets,
    box: box ?? boxOf(position),
  };
}

/** The indices of vertices that are drawn in their order. */
export function sequence(length: number): Uint32Array {
  const indices = new Uint32Array(length);
  for (let index = 0; index < length; index++) indices[index] = index;
  return indices;
}

/** Gives RGB colours an alpha of 1. */
export function withAlpha(rgb: ArrayLike<number>): Float32Array {
  const rgba = new Float32Array((rgb.length / 3) * 4).fill(1);
  for (let at = 0; at < rgb.length; at++) rgba[at + Math.floor(at / 3)] = rgb[at];
  return rgba;
}
