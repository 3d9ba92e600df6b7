import { BackSide, BufferAttribute, BufferGeometry, FrontSide, type Ray, type Side, Triangle, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { Primitive } from '../../shared/assets/model-data.js';

/** Up to here, trying each triangle is as fast as a tree. */
const FEW_TRIANGLES = 32;

/** A tree over this many takes a few milliseconds to build. */
const TREE_TRIANGLES = 2 ** 14;

/** A surface's trees, each over the next run of its triangles. */
const forests = new WeakMap<Surface, MeshBVH[]>();
const corners = new Triangle();
const point = new Vector3();

export interface Surface {
  position: Float32Array;
  index: Primitive['index'];
}

/** A search for the nearest triangle, in the surface's own space. A find sets `far` and `triangle`. */
export interface TriangleSearch {
  ray: Ray;
  near: number;
  far: number;
  side: Side;
  triangle: number;
}

export function readTriangle({ position, index }: Surface, triangle: number, target: Triangle): Triangle {
  target.a.fromArray(position, index[triangle * 3] * 3);
  target.b.fromArray(position, index[triangle * 3 + 1] * 3);
  target.c.fromArray(position, index[triangle * 3 + 2] * 3);
  return target;
}

/** For a surface that is searched once, as one that is posed. */
export function searchEach(surface: Surface, search: TriangleSearch, first = 0): void {
  const { ray, near, side } = search;
  const culls = side === FrontSide || side === BackSide;
  for (let triangle = first; triangle < surface.index.length / 3; triangle++) {
    const { a, b, c } = readTriangle(surface, triangle, corners);
    if (!ray.intersectTriangle(side === BackSide ? c : a, b, side === BackSide ? a : c, culls, point)) continue;
    const distance = point.distanceTo(ray.origin);
    if (distance < near || distance > search.far) continue;
    search.far = distance;
    search.triangle = triangle;
  }
}

/**
 * For a surface that never changes. Each search builds one more tree, and tries the triangles that have none yet one
 * by one, so that no ray pays for all of a large mesh.
 */
export function searchTrees(surface: Surface, search: TriangleSearch): void {
  const trees = forests.get(surface) ?? [];
  const start = trees.length * TREE_TRIANGLES * 3;
  if (surface.index.length - start > FEW_TRIANGLES * 3) {
    const index = surface.index.subarray(start, start + TREE_TRIANGLES * 3);
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(index, 1));
    geometry.setAttribute('position', new BufferAttribute(surface.position, 3));
    // Indirect, because the renderer reads the same index and it must keep its order.
    trees.push(new MeshBVH(geometry, { indirect: true }));
    forests.set(surface, trees);
  }
  for (let run = 0; run < trees.length; run++) {
    const hit = trees[run].raycastFirst(search.ray, search.side, search.near, search.far);
    if (!hit) continue;
    search.far = hit.distance;
    search.triangle = run * TREE_TRIANGLES + (hit.faceIndex as number);
  }
  searchEach(surface, search, trees.length * TREE_TRIANGLES);
}
