import { BufferAttribute, BufferGeometry } from 'three';
import type { Primitive, VertexAttributes } from '../../shared/assets/model-data.js';
import { boxOf } from './pose.js';

/** In WebGL 2 this 16-bit index restarts the primitive, so no vertex may have it. */
const RESTART_INDEX = 0xffff;

export interface PrimitiveSource {
  mode: Primitive['mode'];
  attributes: Partial<VertexAttributes> & Pick<VertexAttributes, 'position'>;
  /** All below the number of vertices. */
  index: ArrayLike<number>;
  morphTargets: Primitive['morphTargets'];
}

/** Adds what every primitive has and its source may lack. */
export function finishPrimitive({ mode, attributes, index: corners, morphTargets }: PrimitiveSource): Primitive {
  const { position } = attributes;
  const vertexCount = position.length / 3;
  const index = vertexCount <= RESTART_INDEX ? new Uint16Array(corners) : new Uint32Array(corners);
  const normal =
    attributes.normal ?? (mode === 'triangles' ? smoothNormals(position, index) : new Float32Array(position.length));
  const present = Object.entries({ ...attributes, normal }).filter(([, array]) => array);
  return {
    mode,
    vertexCount,
    attributes: Object.fromEntries(present) as never,
    index,
    morphTargets,
    box: boxOf(position),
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

function smoothNormals(position: Float32Array, index: Primitive['index']): Float32Array {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(index, 1));
  geometry.setAttribute('position', new BufferAttribute(position, 3)).computeVertexNormals();
  return geometry.attributes.normal.array as Float32Array;
}
