import { DynamicDrawUsage, InstancedMesh, MeshStandardMaterial, Object3D } from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { createKinds, layOut, move, VIEW } from './field.js';

class Instance extends Object3D {
  slot = 0;
  constructor(readonly kind: number) {
    super();
  }
}

definePeer((canvas, size) => {
  const { scene, render } = createThree(canvas, VIEW);
  const kinds = createKinds();
  const members = kinds.map((): Instance[] => []);
  const movers = layOut(size, (kind, moves) => {
    const instance = new Instance(kind);
    // Those that move come first, so that one short range holds every change.
    members[kind][moves ? 'unshift' : 'push'](instance);
    return instance;
  });
  const meshes = kinds.map(
    ({ geometry, color }, kind) =>
      new InstancedMesh(geometry, new MeshStandardMaterial({ color }), members[kind].length),
  );
  const moverCounts = kinds.map((_, kind) => movers.filter((mover) => mover.kind === kind).length);
  const write = (instance: Instance) => {
    instance.updateMatrix();
    meshes[instance.kind].setMatrixAt(instance.slot, instance.matrix);
  };
  for (const instances of members) {
    for (const [slot, instance] of instances.entries()) write(Object.assign(instance, { slot }));
  }
  for (const mesh of meshes) mesh.instanceMatrix.setUsage(DynamicDrawUsage);
  addDefaultLights(scene.add(...meshes));
  return {
    frame(index) {
      move(movers, index);
      for (const mover of movers) write(mover);
      for (let kind = 0; kind < meshes.length; kind++) {
        meshes[kind].instanceMatrix.addUpdateRange(0, moverCounts[kind] * 16);
        meshes[kind].instanceMatrix.needsUpdate = true;
      }
      render();
    },
    count: () => size,
    note: 'One InstancedMesh for each kind. It neither culls single meshes nor interpolates.',
  };
});
