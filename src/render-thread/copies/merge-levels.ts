import { BufferAttribute, InstancedBufferGeometry, Matrix3, type Matrix4 } from 'three';

/** For one model. They are copied between two frames, in a few milliseconds. */
export const MAX_MERGED_VERTICES = 2 ** 17;

/** The levels of one part, and where it lies in its model unless a palette places it. */
export interface PlacedLevels {
  readonly geometry: InstancedBufferGeometry;
  readonly ranges: Int32Array;
  readonly matrix?: Matrix4;
}

/**
 * Joins parts that have the same attributes into one geometry, level by level. A coarse part has so few triangles that
 * its draw and its instances would cost more than they do.
 */
export function mergeLevels(parts: readonly PlacedLevels[]): { geometry: InstancedBufferGeometry; ranges: Int32Array } {
  const geometry = new InstancedBufferGeometry();
  const firsts: number[] = [];
  let vertexCount = 0;
  for (const part of parts) {
    firsts.push(vertexCount);
    vertexCount += part.geometry.getAttribute('position').count;
  }
  for (const [name, { itemSize, array: like }] of Object.entries(parts[0].geometry.attributes)) {
    const values = new (like instanceof Uint16Array ? Uint16Array : Float32Array)(vertexCount * itemSize);
    for (const [place, { geometry: source, matrix }] of parts.entries()) {
      const { array } = source.getAttribute(name);
      const own = values.subarray(firsts[place] * itemSize, firsts[place] * itemSize + array.length);
      own.set(array);
      if (matrix) transform(new BufferAttribute(own, itemSize), name, matrix);
    }
    geometry.setAttribute(name, new BufferAttribute(values, itemSize));
  }
  const index: number[] = [];
  const ranges = new Int32Array(parts[0].ranges.length);
  for (let at = 0; at < ranges.length; at += 2) {
    ranges[at] = index.length;
    for (const [place, part] of parts.entries()) {
      const own = (part.geometry.index as BufferAttribute).array.subarray(part.ranges[at]);
      for (let corner = 0; corner < part.ranges[at + 1]; corner++) index.push(firsts[place] + own[corner]);
    }
    ranges[at + 1] = index.length - ranges[at];
  }
  geometry.setIndex(index).computeBoundingSphere();
  return { geometry, ranges };
}

function transform(attribute: BufferAttribute, name: string, matrix: Matrix4): void {
  if (name === 'position') attribute.applyMatrix4(matrix);
  else if (name === 'normal') attribute.applyNormalMatrix(new Matrix3().getNormalMatrix(matrix));
  else if (name === 'tangent') attribute.transformDirection(matrix);
}
