import { Vector4, WebGLRenderTarget } from 'three';
import type { DrawColor } from '../../shared/widgets/draw-list.js';
import { type Cell, ShelfPacker } from '../backend/shelf-packer.js';
import type { ProxyContext } from '../core/proxy.js';
import { addRegion, type Bounds, boundsAt, intersect, NOWHERE, scaleOut, shift, unite } from './bounds.js';
import type { DrawTree } from './draw-tree.js';
import type { Look } from './item-looks.js';
import { createPaintPass } from './paint-shader.js';
import { keepingTarget, type QuadPass } from './quad-pass.js';
import { QuadWriter } from './quad-writer.js';
import { Rasters } from './rasters.js';
import { type Copy, createSheetCopier, SOURCE_KIND } from './sheet-copier.js';
import type { Slot } from './slots.js';

const EASEL_SIZE = 1024;
/** How many texels snapping and antialiasing can carry an item past its bounds. */
const SLACK = 2;
const CLEAR = new Float32Array(4);
const scissor = new Vector4();

/**
 * Paints the stale regions of panels side by side on one easel, and copies them to their sheets. However many panels
 * change in a frame, that is two draws for each easel that they fill, and one more for each image.
 */
export class Painter {
  rasters: Rasters;
  private readonly pass: QuadPass;
  private readonly writer: QuadWriter;
  private readonly easel = new WebGLRenderTarget(EASEL_SIZE, EASEL_SIZE, { depthBuffer: false });
  private readonly packer = new ShelfPacker(EASEL_SIZE, EASEL_SIZE);
  private readonly copies: Copy[] = [];
  /** How many of `copies` have had their part of the easel cleared. */
  private cleared = 0;

  constructor(private readonly context: ProxyContext) {
    this.pass = context.service(createPaintPass);
    // Linked now, since the first panel may not be seen until play.
    context.service(createSheetCopier);
    this.rasters = this.createRasters();
    this.writer = new QuadWriter(context.renderer, this.pass, this);
  }

  /** Queues what is stale in `tree`. Nothing reaches `slot` until `flush`. */
  paint(tree: DrawTree<Look>, slot: Slot, scale: number, background: DrawColor): void {
    const whole = boundsAt(0, 0, slot.width, slot.height);
    const regions: Bounds[] = [];
    for (const stale of tree.stale.splice(0)) {
      addRegion(regions, intersect(shift(scaleOut(stale, scale), 0, 0, SLACK), whole));
    }
    for (const region of regions) {
      for (let top = region.top; top < region.bottom; top += EASEL_SIZE) {
        for (let left = region.left; left < region.right; left += EASEL_SIZE) {
          const tile = intersect(boundsAt(left, top, EASEL_SIZE, EASEL_SIZE), region);
          const { x, y } = this.reserve(tile, slot);
          this.writer.begin(tile, scale, x, y, background);
          for (const leaf of tree.collect(scaleOut(shift(tile, 0, 0, SLACK), 1 / scale))) this.writer.add(leaf);
        }
      }
    }
  }

  flush(): void {
    const { context, copies } = this;
    if (copies.length === 0) return;
    keepingTarget(context.renderer, () => {
      this.drawQuads();
      context.service(createSheetCopier).copy(this.easel.texture, SOURCE_KIND.painting, copies);
    });
    copies.length = this.cleared = 0;
    this.packer.clear();
  }

  /** Forgets all text, as when a font has come or gone. Every tree must then be refreshed. */
  restart(): void {
    this.rasters.atlas.dispose();
    this.rasters = this.createRasters();
  }

  dispose(): void {
    this.rasters.atlas.dispose();
    this.easel.dispose();
  }

  private createRasters(): Rasters {
    const { renderer, report } = this.context;
    return new Rasters(renderer, () => keepingTarget(renderer, () => this.drawQuads()), report);
  }

  /** Finds room on the easel for a region of a picture, and notes where that goes. */
  private reserve(region: Bounds, slot: Slot): Cell {
    const width = region.right - region.left;
    const height = region.bottom - region.top;
    // Once some of the easel is drawn, the next clearing would wipe it.
    let room = this.cleared > 0 ? undefined : this.packer.allocate(width, height);
    if (!room) this.flush();
    room ??= this.packer.allocate(width, height) as Cell;
    const { sheet, cell } = slot;
    const to = boundsAt(slot.x + region.left, slot.y + slot.height - region.bottom, width, height);
    const cover = {
      left: region.left === 0 ? cell.x : to.left,
      top: region.bottom === slot.height ? cell.y : to.top,
      right: region.right === slot.width ? cell.x + cell.width : to.right,
      bottom: region.top === 0 ? cell.y + cell.height : to.bottom,
    };
    this.copies.push({ sheet, from: boundsAt(room.x, room.y, width, height), to, cover });
    return room;
  }

  private drawQuads(): void {
    const { pass, copies } = this;
    const { renderer } = this.context;
    const { count } = pass;
    renderer.setRenderTarget(this.easel);
    pass.begin(this.rasters.atlas.texture);
    pass.setTargetSize(EASEL_SIZE, EASEL_SIZE);
    if (this.cleared === 0) {
      const gl = renderer.getContext() as WebGL2RenderingContext;
      const { right, bottom } = copies.reduce((used, { from }) => unite(used, from), NOWHERE);
      renderer.state.scissor(scissor.set(0, 0, right, bottom));
      renderer.state.setScissorTest(true);
      gl.clearBufferfv(gl.COLOR, 0, CLEAR);
      this.cleared = copies.length;
    }
    let first = 0;
    this.writer.images.splice(0).forEach(([next, texture], index) => {
      if (index > 0) {
        pass.draw(first, next);
        first = next;
      }
      pass.bind('image', texture);
    });
    pass.draw(first, count);
  }
}
