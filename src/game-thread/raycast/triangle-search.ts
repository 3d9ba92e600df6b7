import { BackSide, BufferAttribute, BufferGeometry, FrontSide, type Ray, type Side, Triangle, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import type { Primitive } from '../../shared/assets/model-data.js';

/** Up to here, trying each triangle is as fast as a tree. */
const FEW_TRIANGLES = 32;

/** Built when a ray first reaches a surface, and dropped with it. */
const trees = new WeakMap<Surface, MeshBVH>();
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
export function searchEach(surface: Surface, search: TriangleSearch): void {
  const { ray, near, side } = search;
  const culls = side === FrontSide || side === BackSide;
  for (let triangle = 0; triangle < surface.index.length / 3; triangle++) {
    const { a, b, c } = readTriangle(surface, triangle, corners);
    if (!ray.intersectTriangle(side === BackSide ? c : a, b, side === BackSide ? a : c, culls, point)) continue;
    const distance = point.distanceTo(ray.origin);
    if (distance < near || distance > search.far) continue;
    search.far = distance;
    search.triangle = triangle;
  }
}

/** For a surface that never changes. */
export function searchTree(surface: Surface, search: TriangleSearch): void {
  if (surface.index.length <= FEW_TRIANGLES * 3) {
    searchEach(surface, search);
    return;
  }
  const hit = treeOf(surface).raycastFirst(search.ray, search.side, search.near, search.far);
  if (!hit) return;
  search.far = hit.distance;
  search.triangle = hit.faceIndex as number;
}

function treeOf(surface: Surface): MeshBVH {
  let tree = trees.get(surface);
  if (!tree) {
    const geometry = new BufferGeometry().setIndex(new BufferAttribute(surface.index, 1));
    // Indirect, because the renderer reads the same index and it must keep its order.
    tree = new MeshBVH(geometry.setAttribute('position', new BufferAttribute(surface.position, 3)), { indirect: true });
    trees.set(surface, tree);
  }
  return tree;
}
