import { DynamicDrawUsage, InstancedMesh } from 'three';
import { defineThreeSwarm, setMatrices } from './three-swarm.js';

defineThreeSwarm('An InstancedMesh, by setMatrixAt.', (box, material, size) => {
  const mesh = new InstancedMesh(box, material, size);
  mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  return {
    mesh,
    write(swarm) {
      setMatrices(mesh, swarm);
      mesh.instanceMatrix.needsUpdate = true;
    },
  };
});
