import { createInstancedMesh2From } from '@three.ez/instanced-mesh';
import { type AnimationClip, AnimationMixer, DirectionalLight, HemisphereLight, type SkinnedMesh } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { createCharacter } from '../../../demo/character/index.js';
import { definePeer } from '../../harness/browser/peer.js';
import { createThree } from '../../peers/three.js';
import { VIEW, WALK, Walkers } from './walkers.js';

definePeer(async (canvas, size) => {
  const { renderer, scene, render } = createThree(canvas, VIEW);
  const gltf = await new GLTFLoader().parseAsync((await createCharacter()).slice().buffer, '');
  gltf.scene.updateMatrixWorld(true);
  const source = gltf.scene.getObjectByProperty('isSkinnedMesh', true) as SkinnedMesh;
  const crowd = createInstancedMesh2From(source, { capacity: size, renderer });
  crowd.addInstances(size);
  crowd.perObjectFrustumCulled = crowd.frustumCulled = false;
  scene.add(crowd, new HemisphereLight('white', 'gray', 1.5), new DirectionalLight('white', 2));

  // A mixer for each clip, so that nothing is started or stopped between characters.
  const players = WALK.clips.map((name) => {
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations.find((clip) => clip.name === name) as AnimationClip).play();
    return mixer;
  });
  const walkers = new Walkers(size, crowd.matricesTexture.image.data as Float32Array);

  return {
    frame() {
      walkers.step();
      for (let index = 0; index < size; index++) {
        players[walkers.clips[index]].setTime(walkers.ages[index]);
        crowd.setBonesAt(index);
        crowd.matricesTexture.enqueueUpdate(index);
      }
      render();
    },
    count: () => crowd.instancesCount,
    note: "It has no baking, so three's mixer poses each character on the CPU.",
  };
});
