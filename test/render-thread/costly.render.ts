import { Color } from 'three';
import { defineRenderer } from 'twinloop/render';

/** Draws on demand, and takes as long over a frame as a GPU that is bound by fill would. */
export default defineRenderer({
  drawOnDemand: true,
  setUp({ renderer, scene, onFrame, requestFrame }) {
    let fullMs = 0;
    onFrame(() => {
      const end = performance.now() + fullMs * renderer.getPixelRatio() ** 2;
      while (performance.now() < end);
    });
    return {
      setCost(milliseconds) {
        fullMs = milliseconds;
      },
      turnBlueLater() {
        setTimeout(() => {
          scene.background = new Color('blue');
          requestFrame();
        }, 300);
      },
      async loadGreen() {
        await new Promise((resolve) => setTimeout(resolve, 1000));
        scene.background = new Color('lime');
      },
      pixelRatio: () => renderer.getPixelRatio(),
      hasTimer: () => renderer.extensions.has('EXT_disjoint_timer_query_webgl2'),
      crash: () => void renderer.forceContextLoss(),
    };
  },
});
