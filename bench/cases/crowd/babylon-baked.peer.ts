import { createCharacter } from '../../../demo/character/index.js';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createBabylon } from '../../peers/babylon.js';
import { BAKED_FRAME_RATE, BAKED_SETTINGS, loadBaked } from '../../peers/babylon-baked.js';
import { addDefaultLights } from '../../peers/babylon-lights.js';
import { VIEW, WALK, Walkers } from './walkers.js';

definePeer(async (canvas, size) => {
  const { scene, render } = createBabylon(canvas, VIEW);
  addDefaultLights(scene);
  const { mesh, manager, ranges } = await loadBaked(scene, await createCharacter(), WALK.clips);
  const matrices = new Float32Array(size * 16);
  const settings = new Float32Array(size * 4);
  let anyBorn = false;
  const walkers = new Walkers(size, matrices, (index, clip) => {
    settings.set(ranges[clip], index * 4);
    settings[index * 4 + 2] = Math.random() * BAKED_FRAME_RATE;
    settings[index * 4 + 3] = BAKED_FRAME_RATE;
    anyBorn = true;
  });
  mesh.thinInstanceSetBuffer('matrix', matrices, 16, false);
  mesh.thinInstanceSetBuffer(BAKED_SETTINGS, settings, 4, false);
  await scene.whenReadyAsync();
  mesh.material?.freeze();

  return {
    frame() {
      anyBorn = false;
      walkers.step();
      manager.time += DT;
      mesh.thinInstanceBufferUpdated('matrix');
      if (anyBorn) mesh.thinInstanceBufferUpdated(BAKED_SETTINGS);
      render();
    },
    count: () => mesh.thinInstanceCount,
    note: 'Thin instances, written in place. It shows whole baked frames, with no blending.',
  };
});
