import { BufferAttribute, InstancedBufferGeometry, Sphere } from 'three';
import { ATTRIBUTE_SIZES, type Primitive } from '../../shared/assets/model-data.js';

/** One placement of a primitive. */
export interface MergedPart {
  readonly primitive: Primitive;
  readonly skinned: boolean;
  /** The place in the palette of its skin's first joint, or of its own matrix. */
  readonly firstMatrix: number;
  /** The first index and the count of each level, if its indices hold several. */
  readonly ranges?: Int32Array;
}

type AttributeName = keyof typeof ATTRIBUTE_SIZES;

/** The attributes that parts must have in common to be merged. */
export function surfaceAttributesOf({ attributes }: Primitive): AttributeName[] {
  const names = Object.keys(ATTRIBUTE_SIZES) as AttributeName[];
  return names.filter((name) => attributes[name] && !name.startsWith('skin'));
}

/**
 * Joins parts into one geometry that is skinned to the whole palette. A rigid part has all its weight on its own matrix.
 * The indices go level by level, and `ranges` has the first and the count of each.
 */
export function mergeParts(parts: readonly MergedPart[]): { geometry: InstancedBufferGeometry; ranges: Int32Array } {
  const firstVertices: number[] = [];
  let vertexCount = 0;
  for (const { primitive } of parts) {
    firstVertices.push(vertexCount);
    vertexCount += primitive.vertexCount;
  }

  const geometry = new InstancedBufferGeometry();
  // The renderer culls, and three only sorts by this.
  geometry.boundingSphere = new Sphere();
  for (const name of surfaceAttributesOf(parts[0].primitive)) {
    const size = ATTRIBUTE_SIZES[name];
    const values = new Float32Array(vertexCount * size);
    for (const [at, { primitive }] of parts.entries()) {
      values.set(primitive.attributes[name] as Float32Array, firstVertices[at] * size);
    }
    geometry.setAttribute(name, new BufferAttribute(values, size));
  }

  const joints = new Uint16Array(vertexCount * 4);
  const weights = new Float32Array(vertexCount * 4);
  for (const [at, part] of parts.entries()) writeInfluences(part, joints, weights, firstVertices[at] * 4);
  geometry.setAttribute('skinIndex', new BufferAttribute(joints, 4));
  geometry.setAttribute('skinWeight', new BufferAttribute(weights, 4));

  const { index, ranges } = mergeIndices(parts, firstVertices, vertexCount);
  geometry.setIndex(new BufferAttribute(index, 1));
  return { geometry, ranges };
}

function writeInfluences(part: MergedPart, joints: Uint16Array, weights: Float32Array, start: number): void {
  const { primitive, firstMatrix } = part;
  const { skinIndex, skinWeight } = primitive.attributes;
  const isSkinned = part.skinned && skinIndex && skinWeight;
  for (let at = 0; at < primitive.vertexCount * 4; at++) {
    joints[start + at] = firstMatrix + (isSkinned ? skinIndex[at] : 0);
    weights[start + at] = isSkinned ? skinWeight[at] : Number(at % 4 === 0);
  }
}

function mergeIndices(parts: readonly MergedPart[], firstVertices: readonly number[], vertexCount: number) {
  const partRanges = parts.map(({ ranges, primitive }) => ranges ?? [0, primitive.index.length]);
  const ranges = new Int32Array(partRanges[0].length);
  let length = 0;
  for (let level = 0; level < ranges.length; level += 2) {
    ranges[level] = length;
    ranges[level + 1] = partRanges.reduce((sum, own) => sum + own[level + 1], 0);
    length += ranges[level + 1];
  }
  // WebGL takes the greatest 16-bit index to restart a strip.
  const index = vertexCount <= 0xffff ? new Uint16Array(length) : new Uint32Array(length);
  for (let level = 0, next = 0; level < ranges.length; level += 2) {
    for (const [at, { primitive }] of parts.entries()) {
      const first = partRanges[at][level];
      const end = first + partRanges[at][level + 1];
      for (let corner = first; corner < end; corner++) index[next++] = firstVertices[at] + primitive.index[corner];
    }
  }
  return { index, ranges };
}
