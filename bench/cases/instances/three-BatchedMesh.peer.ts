import { BatchedMesh } from 'three';
import { defineThreeSwarm, setMatrices } from './three-swarm.js';

defineThreeSwarm('A BatchedMesh with culling and sorting off, since all are in view.', (box, material, size) => {
  const mesh = new BatchedMesh(size, box.attributes.position.count, box.index?.count, material);
  mesh.perObjectFrustumCulled = mesh.sortObjects = false;
  const shape = mesh.addGeometry(box);
  for (let index = 0; index < size; index++) mesh.addInstance(shape);
  return { mesh, write: (swarm) => setMatrices(mesh, swarm) };
});
