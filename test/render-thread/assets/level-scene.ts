import { WebGLRenderer } from 'three';
import { expect } from 'vitest';
import { Picture } from '../../support/browser.js';
import { TwinScene } from '../meshes/twin-scene.js';

/** A channel that is off by more than this differs clearly. */
export const CLEAR = 40;
/** In 255ths. Flat patches that differ by less look alike. */
export const VISIBLE_SHIFT = 6;
const BAND = 16;
const renderers = new Map();

/** With the context that `mount` asks for by default. three's own always has alpha. */
function createRenderer() {
  const canvas = document.createElement('canvas');
  const context = canvas.getContext('webgl2', { antialias: true, alpha: false, preserveDrawingBuffer: true });
  return new WebGLRenderer({ canvas, context });
}

/** A `TwinScene` of any size with default antialiasing, which compares generated levels with their models. */
export class LevelScene extends TwinScene {
  constructor(size = 96) {
    super();
    if (!renderers.has(size)) renderers.set(size, createRenderer());
    this.renderer = renderers.get(size);
    this.renderer.setSize(size, size);
    this.renderer.shadowMap.enabled = true;
    this.connect();
  }

  /** Draws once the levels are in use. */
  async ready() {
    let isReady = false;
    this.world.detail.ready().then(() => {
      isReady = true;
    });
    // Drawing while the worker runs would only take its core.
    this.isWaiting = true;
    while (!isReady) await this.settle();
    this.isWaiting = false;
    return this.frame();
  }

  /** Both pictures and the triangles of each, with and without levels. */
  async compare(pixelError = 1) {
    const drawWith = async (error) => {
      this.world.detail.pixelError = error;
      const picture = await this.ready();
      await this.keep();
      return [picture, this.drawn.triangles];
    };
    const [full, fullTriangles] = await drawWith(0);
    const [coarse, triangles] = await drawWith(pixelError);
    return { full, coarse, fullTriangles, triangles };
  }

  draw(shown, hidden) {
    if (this.isWaiting) return undefined;
    shown.visible = true;
    hidden.visible = false;
    this.renderer.render(this.scene, this.camera);
    this.drawn = { ...this.renderer.info.render };
    const { width, height } = this.renderer.domElement;
    const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    context.drawImage(this.renderer.domElement, 0, 0);
    return new Picture(context.getImageData(0, 0, width, height));
  }
}

/** Of the pixels that `full` covers on its black ground: the share that differ clearly, and how far their mean moves. */
export function measure(full, coarse, clear = CLEAR) {
  const { count } = full.find(([r, g, b]) => r + g + b > 0);
  const shifts = [0, 0, 0];
  for (let at = 0; at < full.data.length; at++) if (at % 4 < 3) shifts[at % 4] += coarse.data[at] - full.data[at];
  return { count, share: coarse.differences(full, clear) / count, shift: Math.max(...shifts.map(Math.abs)) / count };
}

/** No band of rows changes its mean colour visibly. */
export function expectBandsToHold(full, coarse) {
  const { width, height } = full;
  for (let top = 0; top < height; top += BAND) {
    const [one, other] = [full, coarse].map(
      ({ data }) =>
        new Picture({ width, height: BAND, data: data.subarray(top * width * 4, (top + BAND) * width * 4) }),
    );
    const { count, shift } = measure(one, other);
    if (count > 100) expect.soft(shift, `the band at ${top}`).toBeLessThan(VISIBLE_SHIFT);
  }
}
