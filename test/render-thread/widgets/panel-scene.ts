import { Panel } from 'twinloop/game';
import { onTestFinished, vi } from 'vitest';
import { toRgba } from '../../../src/game-thread/values/color.js';
import { loadYoga } from '../../../src/game-thread/widgets/layout/yoga.js';
import { createPaintPass } from '../../../src/render-thread/widgets/paint-shader.js';
import { createPictureCopier } from '../../../src/render-thread/widgets/picture-copier.js';
import { shiftClock } from '../../../src/shared/clock.js';
import { ROOT_KEY } from '../../../src/shared/widgets/draw-list.js';
import { Picture } from '../../support/browser.js';
import { TwinScene } from '../meshes/twin-scene.js';

// A twin scene publishes once for each `settle`, so the layout engine must be there already.
await loadYoga();

const PASSES = new Map([[createPaintPass], [createPictureCopier]]);

export const ink = (color) => toRgba('color', color);
export const box = (x, y, width, height, color, more = {}) => ({
  kind: 'box',
  x,
  y,
  width,
  height,
  color: ink(color),
  ...more,
});
export const run = (text, x, y, color, more = {}) => ({
  kind: 'text',
  text,
  x,
  y,
  font: '20px sans-serif',
  color: ink(color),
  ...more,
});
export const group = (children, more = {}) => ({ kind: 'group', x: 0, y: 0, children, ...more });

/** A view that is 4 m and 96 pixels high at the origin, so that a panel's pixels there are the canvas's. */
export class PanelScene extends TwinScene {
  constructor() {
    super();
    this.camera.fov = 90;
    this.camera.position.z = 2;
    this.camera.updateProjectionMatrix();
  }

  /** Programs outlive each test, because software GL takes longer over them than over all else. */
  connect() {
    super.connect();
    const { context } = this.mirror;
    const { service } = context;
    context.service = (create) => {
      if (!PASSES.has(create)) return service(create);
      if (!PASSES.get(create)) PASSES.set(create, create(context));
      return PASSES.get(create);
    };
  }

  frame(blend) {
    for (const program of this.renderer.info.programs) program.usedTimes = Infinity;
    return super.frame(blend);
  }

  /** Adds a panel that shows draw items in place of widgets. A group's `children` are items too. */
  async addPanel(items = [], settings = {}) {
    const panel = this.world.add(new Panel({ drawSize: [96, 96], pixelsPerMeter: 24, resolution: 1, ...settings }));
    await this.settle();
    return { panel, keys: this.show(panel, items) };
  }

  show(panel, items) {
    const { drawList } = panel.tree;
    const add = (item) => drawList.add(item.children ? { ...item, children: item.children.map(add) } : item);
    const keys = items.map(add);
    this.edit(panel, ROOT_KEY, group(keys));
    return keys;
  }

  edit(panel, key, item) {
    panel.tree.drawList.set(key, item);
    panel.link.markChanged();
  }

  pictureOf(panel) {
    return this.mirror.context.find(panel.link.id).picture;
  }

  /** Reads a panel's texels back from its render target, with the top row first. */
  read(panel, level = 0) {
    const { target, ...slot } = this.pictureOf(panel).slot;
    const [x, y, width, height] = [slot.x, slot.y, slot.width, slot.height].map((texels) => texels >> level);
    const gl = this.renderer.getContext();
    const rows = new Uint8Array(width * height * 4);
    this.renderer.state.bindFramebuffer(
      gl.FRAMEBUFFER,
      this.renderer.properties.get(target.renderTarget).__webglFramebuffer[level],
    );
    gl.readPixels(x, y, width, height, gl.RGBA, gl.UNSIGNED_BYTE, rows);
    this.renderer.setRenderTarget(null);
    const data = new Uint8Array(rows.length);
    for (let row = 0; row < height; row++)
      data.set(rows.subarray(row * width * 4, (row + 1) * width * 4), (height - 1 - row) * width * 4);
    return new Picture({ width, height, data });
  }

  /** Returns a function that gives the megabytes of the textures made from now on, without mipmaps. */
  watchTextures() {
    const gl = this.renderer.getContext();
    const sizes = new Map();
    const watch = (name, note) => {
      const call = gl[name].bind(gl);
      vi.spyOn(gl, name).mockImplementation((...values) => {
        note(...values);
        call(...values);
      });
    };
    const noteSize = (bytes) => sizes.set(gl.getParameter(gl.TEXTURE_BINDING_2D), bytes);
    watch('texStorage2D', (_target, _levels, format, width, height) =>
      noteSize(width * height * (format === gl.RG32UI ? 8 : 4)),
    );
    watch('texImage2D', (_target, level, _format, width, height) => level === 0 && noteSize(width * height * 4));
    watch('deleteTexture', (texture) => sizes.delete(texture));
    return () => [...sizes.values()].reduce((sum, bytes) => sum + bytes, 0) / 2 ** 20;
  }

  /** Puts the renderer's clock far forward. */
  skipTime() {
    shiftClock(1e6);
    onTestFinished(() => shiftClock(-1e6));
  }

  /** Counts calls of GL functions from now on. */
  spyOnGl(...names) {
    return Object.fromEntries(names.map((name) => [name, vi.spyOn(this.renderer.getContext(), name)]));
  }
}

/** What a 2D canvas shows after `draw`, over an opaque backdrop. */
export function drawOnCanvas(backdrop, draw, size = 96) {
  const pen = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true });
  const layer = new OffscreenCanvas(size, size).getContext('2d', { willReadFrequently: true });
  draw(layer);
  Object.assign(pen, { fillStyle: backdrop }).fillRect(0, 0, size, size);
  pen.drawImage(layer.canvas, 0, 0);
  return new Picture(pen.getImageData(0, 0, size, size));
}
