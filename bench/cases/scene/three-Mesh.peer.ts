import { DirectionalLight, HemisphereLight, Mesh, MeshStandardMaterial } from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { createThree } from '../../peers/three.js';
import { createKinds, layOut, move, VIEW } from './field.js';

definePeer((canvas, size) => {
  const { scene, render } = createThree(canvas, VIEW);
  scene.add(new HemisphereLight(), new DirectionalLight());
  scene.matrixAutoUpdate = false;
  const kinds = createKinds().map(({ geometry, color }) => [geometry, new MeshStandardMaterial({ color })] as const);
  const still: Mesh[] = [];
  const movers = layOut(size, (kind, moves) => {
    const mesh = new Mesh(...kinds[kind]);
    mesh.matrixAutoUpdate = moves;
    if (!moves) still.push(mesh);
    scene.add(mesh);
    return mesh;
  });
  for (const mesh of still) mesh.updateMatrix();
  return {
    frame(index) {
      move(movers, index);
      render();
    },
    count: () => size,
    note: 'Shares geometries and materials, and has matrixAutoUpdate off for all that stands still. It does not interpolate.',
  };
});
