import { Sphere, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { dab, RADIUS } from './terrain.js';
import { defineThreeTerrain } from './three-terrain.js';

const sphere = new Sphere(dab.center, RADIUS);
const point = new Vector3();

defineThreeTerrain((geometry, colors) => {
  const tree = new MeshBVH(geometry);
  const { position } = geometry.attributes;
  const index = geometry.index?.array as Uint32Array;
  // Six triangles share a vertex, and it is tested for only the first of them.
  const lastDabs = new Uint32Array(position.count);
  let dabs = 0;
  const intersectsRange = (first: number, count: number) => {
    for (let corner = first * 3; corner < (first + count) * 3; corner++) {
      const vertex = index[corner];
      if (lastDabs[vertex] === dabs) continue;
      lastDabs[vertex] = dabs;
      if (sphere.containsPoint(point.fromBufferAttribute(position, vertex))) colors.paint(vertex, dab.color);
    }
    return false;
  };
  return () => {
    dabs++;
    tree.shapecast({ intersectsBounds: (box) => sphere.intersectsBox(box), intersectsRange });
  };
});
