import { defineOurs } from '../../harness/browser/ours.js';
import { createOurScene } from './our-scene.js';

defineOurs(async (world, size) => {
  const { materials, addBoxes, turn, count, figures } = await createOurScene(world, size);
  const start = performance.now();
  await world.shaders.precache(materials);
  const warmUpMs = performance.now() - start;
  return {
    trigger() {
      addBoxes();
      turn();
    },
    count,
    mayDrawNothing: true,
    report: async () => ({ warmUpMs, ...(await figures()) }),
    note: 'is warmed as a stored or shipped list is, and also adds the boxes to the world in the timed frame',
  };
});
