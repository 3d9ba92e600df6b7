import { BatchedMesh, Color, MeshStandardMaterial, Object3D } from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { createKinds, layOut, move, VIEW } from './field.js';

definePeer((canvas, size) => {
  const { scene, render } = createThree(canvas, VIEW);
  const kinds = createKinds();
  const vertices = kinds.reduce((sum, { geometry }) => sum + geometry.attributes.position.count, 0);
  const indices = kinds.reduce((sum, { geometry }) => sum + (geometry.index?.count ?? 0), 0);
  const batch = new BatchedMesh(size, vertices, indices, new MeshStandardMaterial());
  // Nearly all are in view and none hides another, so both would cost more than they save.
  batch.perObjectFrustumCulled = batch.sortObjects = false;
  const shapes = kinds.map(({ geometry, color }) => ({ id: batch.addGeometry(geometry), color: new Color(color) }));
  const instances: (Object3D & { slot: number })[] = [];
  const movers = layOut(size, (kind) => {
    const instance = Object.assign(new Object3D(), { slot: batch.addInstance(shapes[kind].id) });
    batch.setColorAt(instance.slot, shapes[kind].color);
    instances.push(instance);
    return instance;
  });
  const write = (instance: (typeof instances)[number]) => {
    instance.updateMatrix();
    batch.setMatrixAt(instance.slot, instance.matrix);
  };
  for (const instance of instances) write(instance);
  addDefaultLights(scene.add(batch));
  return {
    frame(index) {
      move(movers, index);
      for (const mover of movers) write(mover);
      render();
    },
    count: () => batch.instanceCount,
    note: 'One BatchedMesh for all kinds. It neither culls single meshes nor interpolates.',
  };
});
