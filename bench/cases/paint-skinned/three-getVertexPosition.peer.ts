import { AnimationMixer, MeshBasicMaterial, type SkinnedMesh, Vector3 } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createThree } from '../../peers/three.js';
import { ThreeCanvas } from '../paint/three-canvas.js';
import { createTentacle, dab, moveDab, RADIUS } from './tentacle.js';

const point = new Vector3();

definePeer(async (canvas, size) => {
  const { scene, render } = createThree(canvas);
  const file = await new GLTFLoader().parseAsync((await createTentacle(size)).slice().buffer, '');
  const mesh = scene.add(file.scene).getObjectByName('Tentacle') as SkinnedMesh;
  const colors = new ThreeCanvas(mesh.geometry);
  const { count } = mesh.geometry.attributes.position;
  const mixer = new AnimationMixer(file.scene);
  mesh.material = new MeshBasicMaterial({ vertexColors: true });
  mixer.clipAction(file.animations[0]).play();
  let reached = 0;
  let frames = 0;
  return {
    prepare: moveDab,
    frame() {
      mixer.update(DT);
      scene.updateMatrixWorld();
      colors.begin();
      for (let vertex = 0; vertex < count; vertex++) {
        mesh.getVertexPosition(vertex, point);
        if (point.distanceToSquared(dab.center) <= RADIUS * RADIUS) colors.paint(vertex, dab.color);
      }
      colors.upload();
      render();
      reached += colors.reached;
      frames++;
    },
    count: () => count,
    report: () => ({ meanReached: reached / frames }),
  };
});
