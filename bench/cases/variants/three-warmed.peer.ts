import { definePeer } from '../../harness/browser/peer.js';
import { createThreeScene } from './three-scene.js';
import { BEHIND, VIEW } from './variants.js';

definePeer(async (canvas, size) => {
  const { renderer, scene, camera, render, workload } = createThreeScene(canvas, size);
  const gl = renderer.getContext();
  const start = performance.now();
  await renderer.compileAsync(scene, camera);
  camera.lookAt(...VIEW.target);
  render();
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  const warmUpMs = performance.now() - start;
  camera.lookAt(...BEHIND);
  return { ...workload, report: () => ({ warmUpMs }), note: 'is warmed by hand, with compileAsync and one draw' };
});
