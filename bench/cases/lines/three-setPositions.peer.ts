import { definePeer } from '../../harness/browser/peer.js';
import { createSegments } from './segments.js';
import { createThreeLines } from './three-lines.js';

definePeer((canvas, size) => {
  const { geometry, render } = createThreeLines(canvas);
  const { positions, advance } = createSegments(size);
  return {
    prepare: advance,
    frame() {
      geometry.setPositions(positions);
      render();
    },
    count: () => geometry.instanceCount,
  };
});
