import { AnimationMixer, MeshBasicMaterial, type SkinnedMesh } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createThree } from '../../peers/three.js';
import { ThreeCanvas } from '../paint/three-canvas.js';
import { createTentacle, LEAD_IN, moveDab } from './tentacle.js';

/** The tentacle in plain three.js. `createBrush` gives the function that paints one dab on its present pose. */
export function defineThreeTentacle(createBrush: (mesh: SkinnedMesh, colors: ThreeCanvas) => () => void): void {
  definePeer(async (canvas, size) => {
    const { scene, render } = createThree(canvas);
    const file = await new GLTFLoader().parseAsync((await createTentacle(size)).slice().buffer, '');
    const mesh = scene.add(file.scene).getObjectByName('Tentacle') as SkinnedMesh;
    const colors = new ThreeCanvas(mesh.geometry);
    const { count } = mesh.geometry.attributes.position;
    const mixer = new AnimationMixer(file.scene);
    mesh.material = new MeshBasicMaterial({ vertexColors: true });
    mixer.clipAction(file.animations[0]).play();
    const paintDab = createBrush(mesh, colors);
    let reached = 0;
    let frames = 0;
    return {
      leadIn: LEAD_IN,
      prepare: moveDab,
      frame() {
        mixer.update(DT);
        scene.updateMatrixWorld();
        colors.begin();
        paintDab();
        colors.upload();
        render();
        reached += colors.reached;
        frames++;
      },
      count: () => count,
      report: () => ({ meanReached: reached / frames }),
    };
  });
}
