import { defineOurs } from '../../harness/browser/ours.js';
import { createOurScene } from './our-scene.js';

defineOurs(async (world, size) => {
  const { addBoxes, turn, count, figures } = await createOurScene(world, size);
  return {
    trigger() {
      addBoxes();
      turn();
    },
    count,
    mayDrawNothing: true,
    report: figures,
    note: 'adds the boxes in the timed frame. Each appears when its shader is ready, so not all at once',
  };
});
