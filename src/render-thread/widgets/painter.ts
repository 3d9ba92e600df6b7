import { WebGLRenderTarget } from 'three';
import type { DrawColor } from '../../shared/widgets/draw-list.js';
import { addRegion, type Bounds, boundsAt, intersect, NOWHERE, scaleOut, shift, unite } from '../backend/bounds.js';
import type { QuadPass } from '../backend/quad-pass.js';
import { keepingTarget } from '../backend/renderer-access.js';
import { type Cell, ShelfPacker } from '../backend/shelf-packer.js';
import type { ProxyContext } from '../core/proxy.js';
import { ATLAS, createRasters, type Rasters, type Tiles } from '../text/rasters.js';
import type { DrawTree } from './draw-tree.js';
import type { Visual } from './item-visuals.js';
import { createPaintPass } from './paint-shader.js';
import { type Copy, createPictureCopier, SOURCE_KIND } from './picture-copier.js';
import { QuadWriter } from './quad-writer.js';
import type { Slot } from './slots.js';

const SCRATCH_SIZE = 1024;
/** How many texels snapping and antialiasing can carry an item past its bounds. */
const SLACK = 2;

/**
 * Paints the stale regions of panels side by side in a scratch target, and copies them to their own. However many panels
 * change in a frame, that is two draws each time that they fill it, and one more for each image.
 */
export class Painter {
  readonly rasters: Rasters;
  private readonly pass: QuadPass;
  private readonly writer: QuadWriter;
  private readonly scratch = new WebGLRenderTarget(SCRATCH_SIZE, SCRATCH_SIZE, { depthBuffer: false });
  private readonly packer = new ShelfPacker(SCRATCH_SIZE, SCRATCH_SIZE);
  private readonly copies: Copy[] = [];
  /** How many of `copies` have had their part of the scratch target cleared. */
  private cleared = 0;

  constructor(private readonly context: ProxyContext) {
    this.pass = context.service(createPaintPass);
    // Linked now, since the first panel may not be seen until play.
    context.service(createPictureCopier);
    this.rasters = context.shared(createRasters);
    this.writer = new QuadWriter(context.renderer, this.pass, this.cellOf.bind(this));
  }

  /** Queues what is stale in `tree`. Nothing reaches `slot` until `flush`. */
  paint(tree: DrawTree<Visual>, slot: Slot, scale: number, background: DrawColor): void {
    const whole = boundsAt(0, 0, slot.width, slot.height);
    const regions: Bounds[] = [];
    for (const stale of tree.stale.splice(0)) {
      addRegion(regions, intersect(shift(scaleOut(stale, scale), 0, 0, SLACK), whole));
    }
    for (const region of regions) {
      for (let top = region.top; top < region.bottom; top += SCRATCH_SIZE) {
        for (let left = region.left; left < region.right; left += SCRATCH_SIZE) {
          const tile = intersect(boundsAt(left, top, SCRATCH_SIZE, SCRATCH_SIZE), region);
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
      context.service(createPictureCopier).copy(this.scratch.texture, SOURCE_KIND.painting, copies);
    });
    copies.length = this.cleared = 0;
    this.packer.clear();
  }

  dispose(): void {
    this.scratch.dispose();
  }

  /** A full atlas is cleared, once the quads that need it are drawn. That costs only the rasters that are painted again. */
  private cellOf(tiles: Tiles, column: number, row: number): Cell {
    const { rasters } = this;
    const cell = rasters.cellOf(tiles, column, row);
    if (cell) return cell;
    keepingTarget(this.context.renderer, () => this.drawQuads());
    rasters.atlas.clear(Math.max(rasters.atlas.side, ATLAS.keptSide));
    return rasters.cellOf(tiles, column, row) as Cell;
  }

  /** Finds room in the scratch target for a region of a picture, and notes where that goes. */
  private reserve(region: Bounds, slot: Slot): Cell {
    const width = region.right - region.left;
    const height = region.bottom - region.top;
    // Once some of it is drawn, the next clearing would wipe it.
    let room = this.cleared > 0 ? undefined : this.packer.allocate(width, height);
    if (!room) this.flush();
    room ??= this.packer.allocate(width, height) as Cell;
    const { target, cell } = slot;
    const to = boundsAt(slot.x + region.left, slot.y + slot.height - region.bottom, width, height);
    const cover = {
      left: region.left === 0 ? cell.x : to.left,
      top: region.bottom === slot.height ? cell.y : to.top,
      right: region.right === slot.width ? cell.x + cell.width : to.right,
      bottom: region.top === 0 ? cell.y + cell.height : to.bottom,
    };
    this.copies.push({ target, from: boundsAt(room.x, room.y, width, height), to, cover });
    return room;
  }

  private drawQuads(): void {
    const { pass, copies } = this;
    const { renderer } = this.context;
    const { count } = pass;
    renderer.setRenderTarget(this.scratch);
    pass.begin(this.rasters.atlas.texture);
    pass.setTargetSize(SCRATCH_SIZE, SCRATCH_SIZE);
    if (this.cleared === 0) {
      const { right, bottom } = copies.reduce((used, { from }) => unite(used, from), NOWHERE);
      pass.clear(right, bottom);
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
