import { type Box3, BufferGeometry, Sphere } from 'three';
import { CONTAINED, INTERSECTED, NOT_INTERSECTED, PointsBVH } from 'three-mesh-bvh';
import { dab, RADIUS } from './terrain.js';
import { defineThreeTerrain } from './three-terrain.js';

const sphere = new Sphere(dab.center, RADIUS);

function intersectsBounds(box: Box3) {
  if (!sphere.intersectsBox(box)) return NOT_INTERSECTED;
  const { x, y, z } = dab.center;
  const dx = Math.max(x - box.min.x, box.max.x - x);
  const dy = Math.max(y - box.min.y, box.max.y - y);
  const dz = Math.max(z - box.min.z, box.max.z - z);
  return dx * dx + dy * dy + dz * dz <= RADIUS * RADIUS ? CONTAINED : INTERSECTED;
}

defineThreeTerrain(({ attributes: { position } }, colors) => {
  // The tree gives this geometry an index, in which each of its nodes is a range of vertices.
  const points = new BufferGeometry().setAttribute('position', position);
  const tree = new PointsBVH(points);
  const [positions, order] = [position.array, points.index?.array as Uint32Array];
  const intersectsRange = (first: number, count: number, contained: boolean) => {
    const { x, y, z } = dab.center;
    for (let at = first; at < first + count; at++) {
      const vertex = order[at];
      if (!contained) {
        const dx = positions[vertex * 3] - x;
        const dy = positions[vertex * 3 + 1] - y;
        const dz = positions[vertex * 3 + 2] - z;
        if (dx * dx + dy * dy + dz * dz > RADIUS * RADIUS) continue;
      }
      colors.paint(vertex, dab.color);
    }
    return false;
  };
  return () => void tree.shapecast({ intersectsBounds, intersectsRange });
});
