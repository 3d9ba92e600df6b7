import { PAGE_VERTICES } from '../../shared/paint/paint-layout.js';
import type { Brush } from './brush.js';
import type { PosedPart } from './posed-part.js';
import { BRANCH_BITS, type VertexIndex } from './vertex-index.js';

/** Gets the places of a page that a brush reaches. With no weights, it covers them all fully. */
export type PageVisitor = (firstPlace: number, count: number, weights: Float32Array | undefined) => void;

const points = new Float64Array(PAGE_VERTICES * 3);
const inside = new Uint8Array(PAGE_VERTICES);
const weights = new Float32Array(PAGE_VERTICES);

/** Finds the vertices of a part that a brush reaches. It poses only those in pages that the brush's edge may cross. */
export class BrushSearch {
  private index!: VertexIndex;

  constructor(
    private readonly brush: Brush,
    private readonly part: PosedPart,
    private readonly visit: PageVisitor,
  ) {}

  /** Returns how many it reached. */
  run(index: VertexIndex): number {
    this.index = index;
    return index.vertices.length > 0 ? this.descend(index.levels.length - 1, 0) : 0;
  }

  private descend(level: number, node: number): number {
    const { brush, part } = this;
    const { levels } = this.index;
    const { placed } = part;
    part.placeNode(levels[level], node);
    let nearest = 0;
    let farthest = 0;
    for (let axis = 0; axis < 3; axis++) {
      const near = Math.max(placed[axis], -placed[axis + 3]) - brush.halfSize[axis];
      const far = Math.max(-placed[axis], placed[axis + 3]) - brush.halfSize[axis];
      if (near > 0) nearest += near * near;
      if (far > 0) farthest += far * far;
    }
    const reach = brush.radius * brush.radius;
    if (nearest > reach) return 0;
    if (farthest <= reach && brush.falloff === 0 && !brush.directed) return this.cover(level, node);
    if (level === 0) return this.weighPage(node * PAGE_VERTICES);
    let reached = 0;
    const end = Math.min((node + 1) << BRANCH_BITS, levels[level - 1].starts.length - 1);
    for (let child = node << BRANCH_BITS; child < end; child++) reached += this.descend(level - 1, child);
    return reached;
  }

  private cover(level: number, node: number): number {
    const size = PAGE_VERTICES << (level * BRANCH_BITS);
    const end = Math.min((node + 1) * size, this.index.vertices.length);
    for (let first = node * size; first < end; first += PAGE_VERTICES) {
      this.visit(first, Math.min(PAGE_VERTICES, end - first), undefined);
    }
    return end - node * size;
  }

  private weighPage(first: number): number {
    const { brush, part } = this;
    const { vertices } = this.index;
    const count = Math.min(PAGE_VERTICES, vertices.length - first);
    part.placeVertices(first, count, points);
    let reached = brush.weigh(points, count, weights, inside);
    for (let offset = 0; brush.directed && offset < count; offset++) {
      if (!inside[offset] || part.faces(vertices[first + offset], brush.direction)) continue;
      weights[offset] = 0;
      reached--;
    }
    if (reached > 0) this.visit(first, count, weights);
    return reached;
  }
}
