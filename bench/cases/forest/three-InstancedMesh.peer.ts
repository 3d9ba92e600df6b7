import { InstancedMesh } from 'three';
import { defineThreeForest } from './three-forest.js';

defineThreeForest((geometry, material, matrices) => {
  const mesh = new InstancedMesh(geometry, material, matrices.length);
  for (const [index, matrix] of matrices.entries()) mesh.setMatrixAt(index, matrix);
  return mesh;
}, 'One InstancedMesh for each material, filled once. It draws the copies that are out of view too.');
