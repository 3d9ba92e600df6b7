import { Vector3 } from 'three';
import { defineOurs } from '../../harness/browser/ours.js';
import { COLOR, createSegments, THICKNESS } from './segments.js';

defineOurs((world, size) => {
  world.camera.position.set(0, 2, 10);
  world.camera.lookAt(0, 1, 0);
  const { positions, advance } = createSegments(size);
  const { lines } = world;
  const [from, to] = [new Vector3(), new Vector3()];
  const options = { color: COLOR, thickness: THICKNESS };
  return {
    prepare: advance,
    frame() {
      for (let at = 0; at < positions.length; at += 6) {
        lines.line(from.fromArray(positions, at), to.fromArray(positions, at + 3), options);
      }
    },
    count: () => size,
    note: 'one call a line, with its ends checked',
  };
});
