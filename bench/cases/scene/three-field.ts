import { Mesh, MeshStandardMaterial } from 'three';
import type { Workload } from '../../harness/browser/workload.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { createKinds, layOut, move, VIEW } from './field.js';

/** The field in plain three.js, with a mesh from `create` in each place. */
export function drawField(canvas: HTMLCanvasElement, size: number, create = createSharing()) {
  const three = createThree(canvas, VIEW);
  const { scene, render } = three;
  addDefaultLights(scene);
  scene.matrixAutoUpdate = false;
  const still: Mesh[] = [];
  const movers = layOut(size, (kind, moves) => {
    const mesh = create(kind);
    mesh.matrixAutoUpdate = moves;
    if (!moves) still.push(mesh);
    scene.add(mesh);
    return mesh;
  });
  for (const mesh of still) mesh.updateMatrix();
  const workload = {
    frame(index) {
      move(movers, index);
      render();
    },
    count: () => size,
    note: 'Shares all that it can, and has matrixAutoUpdate off for all that stands still. It does not interpolate.',
  } satisfies Workload;
  return { ...three, ...workload };
}

function createSharing(): (kind: number) => Mesh {
  const kinds = createKinds().map(({ geometry, color }) => [geometry, new MeshStandardMaterial({ color })] as const);
  return (kind) => new Mesh(...kinds[kind]);
}
