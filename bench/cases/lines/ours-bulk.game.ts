import { defineOurs } from '../../harness/browser/ours.js';
import { COLOR, createSegments, THICKNESS } from './segments.js';

defineOurs((world, size) => {
  world.camera.position.set(0, 2, 10);
  world.camera.lookAt(0, 1, 0);
  const { positions, advance } = createSegments(size);
  return {
    prepare: advance,
    frame: () => world.lines.segments(positions, { color: COLOR, thickness: THICKNESS }),
    count: () => size,
    note: 'one call, which checks that every number is finite',
  };
});
