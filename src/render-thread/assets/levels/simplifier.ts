import { MeshoptSimplifier } from 'meshoptimizer/simplifier';
import type { Surface } from './surface.js';
import { noise } from './trial-poses.js';

/** What a change of 1 in an attribute, over a square, counts as in sides of that square. */
const WEIGHTS = { normal: 0.25, uv: 1, color: 1, chart: 0.2 };
const MOTION_WEIGHT = 0.8;
/** A larger surface starts each level from the last, which is faster, though errors add up. */
const CHAINED_INDICES = 3 * 30_000;

export interface Simplified {
  index: Uint32Array;
  /** By place: the direction out of the simplified surface, and how far to go that way. */
  outward: Float32Array;
  heights: Float32Array;
}

/** Simplifies one surface further and further. */
export class Simplifier {
  private readonly attributes: Float32Array;
  private readonly weights: number[] = [];
  private readonly extent: number;
  private source: Uint32Array;

  constructor(private readonly surface: Surface) {
    const { positions, normals, motions, charts, owners, parts } = surface;
    this.source = surface.index;
    this.extent = MeshoptSimplifier.getScale(positions, 3) || 1;
    const uv = surface.join('uv');
    const color = surface.join('color');
    const columns: ((vertex: number) => number)[] = [];
    const add = (count: number, weight: number, read: (vertex: number, component: number) => number) => {
      for (let component = 0; component < count; component++) {
        columns.push((vertex) => read(vertex, component));
        this.weights.push(weight);
      }
    };
    for (const motion of motions) add(3, 0, (vertex, axis) => motion[vertex * 3 + axis] / this.extent);
    if (normals) add(3, WEIGHTS.normal, (vertex, axis) => normals[vertex * 3 + axis]);
    if (color) add(4, WEIGHTS.color, (vertex, channel) => color[vertex * 4 + channel]);
    if (parts.length > 1) add(2, WEIGHTS.color, (vertex, bit) => noise(parts[owners[vertex]].material + bit / 2));
    if (uv) {
      const span = Math.max(MeshoptSimplifier.getScale(withZ(uv), 3), 1);
      add(2, WEIGHTS.uv / span, (vertex, axis) => uv[vertex * 2 + axis]);
      // Neighbours in a palette may have any two colours, however near their coordinates are.
      add(2, WEIGHTS.chart, (vertex, bit) => noise(charts[vertex] + bit / 2));
    }
    this.attributes = new Float32Array(owners.length * columns.length);
    for (const [column, read] of columns.entries()) {
      for (let vertex = 0; vertex < owners.length; vertex++) {
        this.attributes[vertex * columns.length + column] = read(vertex);
      }
    }
  }

  /** `error` is in the model's units, and larger at each call. */
  simplify(error: number): Simplified {
    const { surface, weights } = this;
    // The simplifier scales an attribute's error by the size of the triangles, which goes with the root of `error`.
    weights.fill(MOTION_WEIGHT * Math.sqrt(this.extent / error), 0, surface.motions.length * 3);
    const all = this.source.slice();
    const moved = surface.positions.slice();
    const flags = ['ErrorAbsolute', 'Permissive', 'Prune'] as const;
    const attributes = this.attributes.slice();
    const [count] = all.length
      ? MeshoptSimplifier.simplifyWithUpdate(all, moved, 3, attributes, weights.length, weights, null, 0, error, [
          ...flags,
        ])
      : [0];
    const index = all.slice(0, count);
    if (this.source.length > CHAINED_INDICES) this.source = index;
    return { index, ...this.findHeights(index, moved, error) };
  }

  /**
   * Vertices that stay put lie on the old surface, and the faces between them under it, so a model would grow thin. The
   * simplifier finds better places. Only the way out of the surface is taken: along it, textures would slide.
   */
  private findHeights(index: Uint32Array, moved: Float32Array, limit: number): Omit<Simplified, 'index'> {
    const { positions, places } = this.surface;
    const outward = new Float32Array(positions.length);
    const heights = new Float32Array(places.length);
    const normal = [0, 0, 0];
    for (let corner = 0; corner < index.length; corner++) {
      if (corner % 3 === 0) faceNormal(positions, index[corner], index[corner + 1], index[corner + 2], normal);
      for (let axis = 0; axis < 3; axis++) outward[places[index[corner]] * 3 + axis] += normal[axis];
    }
    for (const vertex of index) {
      const at = places[vertex] * 3;
      const length = Math.sqrt(outward[at] ** 2 + outward[at + 1] ** 2 + outward[at + 2] ** 2) || 1;
      let height = 0;
      for (let axis = 0; axis < 3; axis++) {
        outward[at + axis] /= length;
        height += (moved[vertex * 3 + axis] - positions[vertex * 3 + axis]) * outward[at + axis];
      }
      heights[places[vertex]] = Math.min(Math.max(height || 0, -limit), limit);
    }
    return { outward, heights };
  }
}

/** Writes a triangle's normal, which is twice as long as its area is large, and returns that length. */
export function faceNormal(positions: Float32Array, a: number, b: number, c: number, normal: number[]): number {
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3;
    const v = (axis + 2) % 3;
    normal[axis] =
      (positions[b * 3 + u] - positions[a * 3 + u]) * (positions[c * 3 + v] - positions[a * 3 + v]) -
      (positions[b * 3 + v] - positions[a * 3 + v]) * (positions[c * 3 + u] - positions[a * 3 + u]);
  }
  return Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
}

function withZ(pairs: Float32Array): Float32Array {
  return new Float32Array(pairs.length * 1.5).map((_, at) => (at % 3 < 2 ? pairs[at - Math.floor(at / 3)] : 0));
}
