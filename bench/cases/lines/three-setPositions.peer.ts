import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import { definePeer } from '../../harness/browser/peer.js';
import { createThree } from '../../peers/three.js';
import { COLOR, createSegments, THICKNESS } from './segments.js';

definePeer((canvas, size) => {
  const { scene, render } = createThree(canvas);
  const { positions, advance } = createSegments(size);
  const geometry = new LineSegmentsGeometry();
  scene.add(new LineSegments2(geometry, new LineMaterial({ color: COLOR, linewidth: THICKNESS })));
  return {
    prepare: advance,
    frame() {
      geometry.setPositions(positions);
      render();
    },
    count: () => geometry.instanceCount,
  };
});
