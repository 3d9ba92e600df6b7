import { defineOurs } from '../../harness/browser/ours.js';
import { createOurScene } from './our-scene.js';

defineOurs(async (world, size) => {
  const { addBoxes, turn, count, figures } = await createOurScene(world, size);
  const start = performance.now();
  addBoxes();
  await world.fence();
  const warmUpMs = performance.now() - start;
  return {
    trigger: turn,
    count,
    report: async () => ({ warmUpMs, ...(await figures()) }),
    note: 'has no warm-up code: what is in the world is warmed, seen or not. Each program serves every lighting that the default slots allow',
  };
});
