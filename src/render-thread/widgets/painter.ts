import { Color, WebGLRenderTarget } from 'three';
import type { DrawColor } from '../../shared/widgets/draw-list.js';
import {
  addRegion,
  type Bounds,
  boundsAt,
  intersect,
  isEmpty,
  NOWHERE,
  scaleOut,
  shift,
  unite,
} from '../backend/bounds.js';
import type { QuadPass } from '../backend/quad-pass.js';
import { keepingTarget } from '../backend/renderer-access.js';
import { type Cell, ShelfPacker } from '../backend/shelf-packer.js';
import type { ProxyContext } from '../core/proxy.js';
import { ATLAS, createRasters, type Rasters, type Tiles } from '../text/rasters.js';
import type { DrawNode, DrawTree } from './draw-tree.js';
import type { Visual } from './item-visuals.js';
import { createPaintPass } from './paint-shader.js';
import { type Copy, createPictureCopier, SOURCE_KIND } from './picture-copier.js';
import { QuadWriter } from './quad-writer.js';
import type { Slot } from './slots.js';

const SCRATCH_SIZE = 1024;
/** How many texels snapping and antialiasing can carry an item past its bounds. */
const SLACK = 2;
/** Targets for groups that nest deeper than this are freed after use. */
const KEPT_DEPTH = 2;

const color = new Color();
const channels = new Float32Array(4);

/**
 * Paints the stale regions of panels side by side in a scratch target, and copies them to their own. However many panels
 * change in a frame, that is two draws each time that they fill it, one more for each image, and two for each faded group.
 */
export class Painter {
  readonly rasters: Rasters;
  private readonly pass: QuadPass;
  private readonly writer: QuadWriter;
  /** The scratch target, and then one for each depth of faded groups, which lie at the same texels in theirs. */
  private readonly targets = [createTarget()];
  /** The target of the next quad to be drawn. A full atlas may interrupt a group. */
  private depth = 0;
  private readonly packer = new ShelfPacker(SCRATCH_SIZE, SCRATCH_SIZE);
  private readonly copies: (Copy & { background: DrawColor })[] = [];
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
          const { x, y } = this.reserve(tile, slot, background);
          this.writer.begin(tile, scale, x, y);
          this.addLeaves(tree.collect(scaleOut(shift(tile, 0, 0, SLACK), 1 / scale)), tile, scale, 0);
        }
      }
    }
  }

  flush(): void {
    const { context, copies } = this;
    if (copies.length === 0) return;
    // A host draws in any case, and would be asked for frames for ever by a capture that a panel shows.
    if (!context.guest) context.requestFrame();
    keepingTarget(context.renderer, () => {
      this.drawQuads();
      context.service(createPictureCopier).copy(this.targets[0].texture, SOURCE_KIND.painting, copies);
    });
    copies.length = this.cleared = 0;
    this.packer.clear();
    for (const target of this.targets.splice(KEPT_DEPTH + 1)) target.dispose();
  }

  dispose(): void {
    for (const target of this.targets) target.dispose();
  }

  /** Adds leaves that share their first `depth` fades. */
  private addLeaves(leaves: DrawNode<Visual>[], tile: Bounds, scale: number, depth: number): void {
    for (let first = 0, end = 1; first < leaves.length; first = end++) {
      const leaf = leaves[first];
      const { fades, layer } = leaf.state;
      if (fades.length === depth) {
        this.writer.add(leaf, 1);
        continue;
      }
      while (leaves[end]?.state.fades[depth]?.key === fades[depth].key && leaves[end].state.layer === layer) end++;
      const { key, opacity } = fades[depth];
      if (fadesAlone(leaf, key)) this.writer.add(leaf, opacity);
      else this.addGroup(leaves.slice(first, end), tile, scale, depth + 1, opacity);
    }
  }

  /** Paints leaves apart and fades the result, so that none shows through another. */
  private addGroup(leaves: DrawNode<Visual>[], tile: Bounds, scale: number, depth: number, opacity: number): void {
    const { context, targets, writer } = this;
    const bounds = leaves.reduce((all, leaf) => unite(all, leaf.bounds), NOWHERE);
    const texels = intersect(shift(scaleOut(bounds, scale), 0, 0, SLACK), tile);
    if (isEmpty(texels)) return;
    if (depth === targets.length) {
      targets.push(createTarget());
      // Now, since setting it up between two draws would unbind a texture of theirs.
      keepingTarget(context.renderer, () => context.renderer.setRenderTarget(targets[depth]));
    }
    writer.beginGroup(texels, depth);
    this.addLeaves(leaves, tile, scale, depth);
    writer.endGroup(texels, depth, targets[depth].texture, opacity);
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
  private reserve(region: Bounds, slot: Slot, background: DrawColor): Cell {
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
    this.copies.push({ target, from: boundsAt(room.x, room.y, width, height), to, cover, background });
    return room;
  }

  private drawQuads(): void {
    const { pass, copies } = this;
    const { renderer } = this.context;
    const { count } = pass;
    renderer.setRenderTarget(this.targets[this.depth]);
    pass.begin(this.rasters.atlas.texture);
    pass.setTargetSize(SCRATCH_SIZE, SCRATCH_SIZE);
    if (this.cleared === 0) {
      // A clear is the cheapest way to fill, and the background is most of a panel's texels.
      for (const { from, background } of copies) pass.clear(from, toPaint(background));
      // That ends the last clear's scissor.
      renderer.setRenderTarget(this.targets[this.depth]);
      this.cleared = copies.length;
    }
    let first = 0;
    let holdsImage = false;
    for (const [next, change] of this.writer.changes.splice(0)) {
      const isTarget = !('isTexture' in change);
      pass.draw(first, next, Number(holdsImage));
      first = next;
      holdsImage = !isTarget;
      // A group's picture must not stay bound while the next group is drawn into it.
      pass.bind('image', isTarget ? this.rasters.atlas.texture : change);
      if (!isTarget) continue;
      this.depth = change.depth;
      renderer.setRenderTarget(this.targets[this.depth]);
      if (change.clear) pass.clear(change.clear);
    }
    pass.draw(first, count, Number(holdsImage));
  }
}

/**
 * Whether a leaf is all of the group `key`, and covers no texel twice. The two ways to fade round differently, so the
 * choice must not depend on the region that is painted.
 */
function fadesAlone({ item, parent }: DrawNode<Visual>, key: number): boolean {
  if (parent?.key !== key || (item.kind === 'box' && item.shadow)) return false;
  return parent.item.kind === 'group' && parent.item.children.length === 1;
}

/** Premultiplied sRGB, as the paint shader makes of a colour. */
function toPaint([red, green, blue, alpha]: DrawColor): Float32Array {
  color.setRGB(Math.min(red, 1), Math.min(green, 1), Math.min(blue, 1)).convertLinearToSRGB();
  color.multiplyScalar(alpha).toArray(channels);
  channels[3] = alpha;
  return channels;
}

function createTarget(): WebGLRenderTarget {
  return new WebGLRenderTarget(SCRATCH_SIZE, SCRATCH_SIZE, { depthBuffer: false });
}
