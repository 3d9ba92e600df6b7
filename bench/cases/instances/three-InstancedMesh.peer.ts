import { DynamicDrawUsage, InstancedMesh } from 'three';
import { defineThreeSwarm } from './three-swarm.js';

defineThreeSwarm('An InstancedMesh, whose matrices a flat loop writes in place.', (box, material, size) => {
  const mesh = new InstancedMesh(box, material, size);
  const matrices = mesh.instanceMatrix.setUsage(DynamicDrawUsage).array;
  return {
    mesh,
    write({ positions, quaternions }) {
      for (let index = 0; index < size; index++) {
        const x = quaternions[index * 4];
        const y = quaternions[index * 4 + 1];
        const z = quaternions[index * 4 + 2];
        const w = quaternions[index * 4 + 3];
        const at = index * 16;
        matrices[at] = 1 - 2 * (y * y + z * z);
        matrices[at + 1] = 2 * (x * y + w * z);
        matrices[at + 2] = 2 * (x * z - w * y);
        matrices[at + 4] = 2 * (x * y - w * z);
        matrices[at + 5] = 1 - 2 * (x * x + z * z);
        matrices[at + 6] = 2 * (y * z + w * x);
        matrices[at + 8] = 2 * (x * z + w * y);
        matrices[at + 9] = 2 * (y * z - w * x);
        matrices[at + 10] = 1 - 2 * (x * x + y * y);
        matrices[at + 12] = positions[index * 3];
        matrices[at + 13] = positions[index * 3 + 1];
        matrices[at + 14] = positions[index * 3 + 2];
      }
      mesh.instanceMatrix.needsUpdate = true;
    },
  };
});
