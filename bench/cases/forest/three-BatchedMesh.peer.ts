import { BatchedMesh } from 'three';
import { defineThreeForest } from './three-forest.js';

defineThreeForest((geometry, material, matrices) => {
  const mesh = new BatchedMesh(matrices.length, geometry.attributes.position.count, geometry.index?.count, material);
  const shape = mesh.addGeometry(geometry);
  for (const matrix of matrices) mesh.setMatrixAt(mesh.addInstance(shape), matrix);
  // They were added from near to far.
  mesh.sortObjects = false;
  return mesh;
}, 'One BatchedMesh for each material, which culls each copy.');
