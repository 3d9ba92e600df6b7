import { definePeer } from '../../harness/browser/peer.js';
import { addDefaultLights, createThree } from '../../peers/three.js';
import { createInstancedCrowd } from './instanced-crowd.js';
import { VIEW } from './walkers.js';

definePeer(async (canvas, size) => {
  const { renderer, scene, render } = createThree(canvas, VIEW);
  const { crowd, step } = await createInstancedCrowd(renderer, size);
  addDefaultLights(scene.add(crowd));
  return {
    frame() {
      step();
      render();
    },
    count: () => crowd.instancesCount,
    note: "It has no baking, so three's mixer poses each character on the CPU.",
  };
});
