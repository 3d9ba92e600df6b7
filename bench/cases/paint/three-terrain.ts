import { type BufferGeometry, Mesh, MeshBasicMaterial } from 'three';
import { definePeer } from '../../harness/browser/peer.js';
import { createThree } from '../../peers/three.js';
import { createTerrain, LEAD_IN, moveDab } from './terrain.js';
import { ThreeCanvas } from './three-canvas.js';

/** `createBrush` builds whatever index it needs, and returns the function that paints one dab. */
export function defineThreeTerrain(createBrush: (geometry: BufferGeometry, colors: ThreeCanvas) => () => void): void {
  definePeer((canvas, size) => {
    const { scene, render } = createThree(canvas);
    const geometry = createTerrain(size, false);
    const colors = new ThreeCanvas(geometry);
    scene.add(new Mesh(geometry, new MeshBasicMaterial({ vertexColors: true })));
    const start = performance.now();
    const paint = createBrush(geometry, colors);
    const indexMs = performance.now() - start;
    return {
      leadIn: LEAD_IN,
      prepare: moveDab,
      frame() {
        colors.begin();
        paint();
        colors.upload();
        render();
      },
      count: () => colors.reached * 100,
      report: () => ({ indexMs }),
    };
  });
}
