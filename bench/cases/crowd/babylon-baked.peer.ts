import '@babylonjs/core/Meshes/thinInstanceMesh.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { BakedVertexAnimationManager } from '@babylonjs/core/BakedVertexAnimation/bakedVertexAnimationManager.js';
import { VertexAnimationBaker } from '@babylonjs/core/BakedVertexAnimation/vertexAnimationBaker.js';
import { HemisphericLight } from '@babylonjs/core/Lights/hemisphericLight.js';
import { ImportMeshAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { createCharacter } from '../../../demo/character/index.js';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createBabylon } from '../../peers/babylon.js';
import { VIEW, WALK, Walkers } from './walkers.js';

const SETTINGS = 'bakedVertexAnimationSettingsInstanced';
const FRAME_RATE = 60;

definePeer(async (canvas, size) => {
  const { scene, render } = createBabylon(canvas, VIEW);
  new HemisphericLight('sky', new Vector3(1, 2, 1.5), scene);
  const loaded = await ImportMeshAsync(await createCharacter(), scene, { pluginExtension: '.glb' });
  const mesh = loaded.meshes.find((candidate) => candidate.skeleton) as Mesh;
  const [skeleton] = loaded.skeletons;

  // The baker plays a skeleton's own ranges, and a glTF file has animation groups, so the frames are gathered here.
  const frames: number[][] = [];
  for (const group of loaded.animationGroups) group.stop();
  const ranges = WALK.clips.map((name) => {
    const [group] = loaded.animationGroups.filter((candidate) => candidate.name === name);
    const first = frames.length;
    group.start();
    for (let frame = group.from; frame <= group.to; frame++) {
      group.goToFrame(frame);
      skeleton.prepare(true);
      frames.push([...skeleton.getTransformMatrices(mesh)]);
    }
    group.stop();
    return [first, frames.length - 1];
  });
  const manager = new BakedVertexAnimationManager(scene);
  manager.texture = new VertexAnimationBaker(scene, mesh).textureFromBakedVertexData(new Float32Array(frames.flat()));
  mesh.bakedVertexAnimationManager = manager;
  mesh.alwaysSelectAsActiveMesh = mesh.doNotSyncBoundingInfo = true;

  const matrices = new Float32Array(size * 16);
  const settings = new Float32Array(size * 4);
  let anyBorn = false;
  const walkers = new Walkers(size, matrices, (index, clip) => {
    settings.set(ranges[clip], index * 4);
    settings[index * 4 + 2] = Math.random() * FRAME_RATE;
    settings[index * 4 + 3] = FRAME_RATE;
    anyBorn = true;
  });
  mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);
  mesh.thinInstanceSetBuffer(SETTINGS, settings, 4, false);
  await scene.whenReadyAsync();
  mesh.freezeWorldMatrix();
  mesh.material?.freeze();

  return {
    frame() {
      anyBorn = false;
      walkers.step();
      manager.time += DT;
      mesh.thinInstanceBufferUpdated('matrix');
      if (anyBorn) mesh.thinInstanceBufferUpdated(SETTINGS);
      render();
    },
    count: () => mesh.thinInstanceCount,
    note: 'Thin instances, written in place. It shows whole baked frames, with no blending.',
  };
});
