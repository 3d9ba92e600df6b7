import { NearestFilter, type Texture, type WebGLRenderer } from 'three';
import type { BoxItem, CornerRadius, DrawColor, ImageItem } from '../../shared/widgets/draw-list.js';
import { type Bounds, boundsAt, EVERYWHERE, intersect, scaleOut, shift } from '../backend/bounds.js';
import { MAX_CELL } from '../backend/canvas-atlas.js';
import type { QuadPass } from '../backend/quad-pass.js';
import type { Cell } from '../backend/shelf-packer.js';
import type { TextureProxy } from '../materials/index.js';
import { type Raster, type Tiles, tilesOf } from '../text/rasters.js';
import type { DrawNode, GroupState } from './draw-tree.js';
import { BLUR_REACH, type Visual } from './item-visuals.js';
import { PAINT_QUAD, QUAD_KIND, ROUNDED_CLIPS } from './paint-shader.js';

const CLEAR: DrawColor = [0, 0, 0, 0];
const WHITE: DrawColor = [1, 1, 1, 1];
/** Filled again for each box, tile and clip, so that a repaint allocates nothing for them. */
const [box, tile, rounded] = [0, 1, 2].map(() => boundsAt(0, 0, 0, 0));

/** From here on, quads go to the target of this many nested groups, in which `clear` is cleared first. */
export interface TargetChange {
  depth: number;
  clear?: Bounds;
}

/** Turns leaves into paint quads. Edges, text and drawings lie on whole texels, so nothing is blurred by resampling. */
export class QuadWriter {
  /** Each change of image or target, and the first quad that needs it. */
  readonly changes: [first: number, change: Texture | TargetChange][] = [];
  private scale = 1;
  /** The texels of the picture that are being painted, and the way from them to the pass's target. */
  private region = EVERYWHERE;
  private toX = 0;
  private toY = 0;
  private state: GroupState | undefined;
  private clip = EVERYWHERE;
  private opacity = 1;

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly pass: QuadPass,
    private readonly cellOf: (tiles: Tiles, column: number, row: number) => Cell,
  ) {}

  /** Starts on a region, which lies at `x` and `y` of the target. */
  begin(region: Bounds, scale: number, x: number, y: number): void {
    this.region = region;
    this.scale = scale;
    this.toX = x - region.left;
    this.toY = y - region.top;
    this.leaveLeaf(1);
  }

  /** Sends what follows to the target for groups at `depth`. `texels` holds all of it, and lies in the region. */
  beginGroup(texels: Bounds, depth: number): void {
    this.changes.push([this.pass.count, { depth, clear: shift(texels, this.toX, this.toY) }]);
  }

  /** Goes back to the target before, and blends the group's `picture` into that. */
  endGroup(texels: Bounds, depth: number, picture: Texture, opacity: number): void {
    this.changes.push([this.pass.count, { depth: depth - 1 }], [this.pass.count, picture]);
    this.leaveLeaf(opacity);
    this.addQuad(QUAD_KIND.group, texels, WHITE);
  }

  add({ item, visual, state }: DrawNode<Visual>, opacity: number): void {
    if (state.clip !== this.state?.clip) this.clip = intersect(this.snap(state.clip), this.region);
    this.state = state;
    this.opacity = opacity;
    const x = state.x + item.x;
    const y = state.y + item.y;
    if (visual?.raster) this.addRaster(visual.raster, x, y, item.kind === 'text' ? item.color : WHITE);
    else if (item.kind === 'image') this.addImage(item, visual?.image as TextureProxy, x, y);
    else if (item.kind === 'box' && item.width > 0 && item.height > 0) this.addBox(item, x, y);
  }

  /** For a quad that is no leaf's, and that only the region clips. */
  private leaveLeaf(opacity: number): void {
    this.state = undefined;
    this.clip = this.region;
    this.opacity = opacity;
  }

  private addBox(item: BoxItem, x: number, y: number): void {
    const { scale } = this;
    const { shadow, radius = 0 } = item;
    box.left = Math.round(x * scale);
    box.top = Math.round(y * scale);
    // A hairline must not vanish at a low resolution.
    box.right = Math.max(Math.round((x + item.width) * scale), box.left + 1);
    box.bottom = Math.max(Math.round((y + item.height) * scale), box.top + 1);
    if (shadow) {
      const shape = shift(box, shadow.x * scale, shadow.y * scale, shadow.spread * scale);
      const blur = Math.max(shadow.blur * BLUR_REACH * scale, 0.5);
      const quad = this.addQuad(QUAD_KIND.shadow, scaleOut(shift(shape, 0, 0, blur), 1), shadow.color);
      if (quad >= 0) {
        this.setShape(quad + PAINT_QUAD.shape, shape);
        this.setRadii(quad + PAINT_QUAD.radii, radius, shadow.spread + shadow.blur / 2);
        this.setShape(quad + PAINT_QUAD.second, box);
        this.setRadii(quad + PAINT_QUAD.third, radius);
        this.pass.values[quad + PAINT_QUAD.edge] = blur;
      }
    }
    this.addFill(item);
  }

  private addFill({ color = CLEAR, radius = 0, border }: BoxItem): void {
    const quad = this.addQuad(QUAD_KIND.box, box, color);
    if (quad < 0) return;
    const { values } = this.pass;
    this.setShape(quad + PAINT_QUAD.shape, box);
    this.setRadii(quad + PAINT_QUAD.radii, radius);
    this.setColor(quad + PAINT_QUAD.third, border?.width ? border.color : CLEAR);
    values[quad + PAINT_QUAD.edge] = Math.max(Math.round((border?.width ?? 0) * this.scale), 1);
  }

  private addRaster(raster: Raster, x: number, y: number, color: DrawColor): void {
    const { scale, clip } = this;
    const tiles = tilesOf(raster, scale);
    const { ink } = tiles;
    const left = ink.left + Math.round(x * scale);
    const top = ink.top + Math.round(y * scale);
    const firstColumn = Math.floor(Math.max(clip.left - left, 0) / MAX_CELL);
    for (let row = Math.floor(Math.max(clip.top - top, 0) / MAX_CELL); ; row++) {
      tile.top = top + row * MAX_CELL;
      tile.bottom = Math.min(tile.top + MAX_CELL, top + ink.bottom - ink.top);
      if (!(Math.max(tile.top, clip.top) < Math.min(tile.bottom, clip.bottom))) return;
      for (let column = firstColumn; ; column++) {
        tile.left = left + column * MAX_CELL;
        tile.right = Math.min(tile.left + MAX_CELL, left + ink.right - ink.left);
        if (!(Math.max(tile.left, clip.left) < Math.min(tile.right, clip.right))) break;
        const cell = this.cellOf(tiles, column, row);
        const vector = this.addQuad(QUAD_KIND.raster, tile, color) + PAINT_QUAD.vector;
        this.pass.values[vector] = cell.x - tile.left - this.toX;
        this.pass.values[vector + 1] = cell.y - tile.top - this.toY;
      }
    }
  }

  private addImage(item: ImageItem, { texture, topDown, external }: TextureProxy, x: number, y: number): void {
    if (!texture) return;
    const { fit = 'fill', radius = 0, tint = WHITE } = item;
    const fits = [item.width / (texture.width || item.width), item.height / (texture.height || item.height)];
    const zoom = fit === 'cover' ? Math.max(...fits) : Math.min(...fits);
    const [width, height] = [item.width, item.height].map((side, axis) =>
      fit === 'fill' ? side : (side * zoom) / fits[axis],
    );
    const whole = this.snap(boundsAt(x + (item.width - width) / 2, y + (item.height - height) / 2, width, height));
    const shown = intersect(whole, this.snap(boundsAt(x, y, item.width, item.height)));
    const decoded = texture.magFilter === NearestFilter ? QUAD_KIND.plainImage : QUAD_KIND.straightImage;
    const quad = this.addQuad(external ? QUAD_KIND.premultipliedImage : decoded, shown, tint);
    if (quad < 0) return;
    const { values, count } = this.pass;
    const { elements } = texture.matrix;
    this.setShape(quad + PAINT_QUAD.shape, shown);
    this.setRadii(quad + PAINT_QUAD.radii, radius);
    values.set(
      [elements[0], elements[1], elements[3], elements[4], elements[6], elements[7]],
      quad + PAINT_QUAD.second,
    );
    values[quad + PAINT_QUAD.vector] = 1 / (whole.right - whole.left);
    values[quad + PAINT_QUAD.vector + 1] = (topDown ? 1 : -1) / (whole.bottom - whole.top);
    if (texture === this.changes.at(-1)?.[1]) return;
    this.renderer.initTexture(texture);
    this.changes.push([count - 1, texture]);
  }

  /** Returns the record's offset, or -1 if it is clipped away. */
  private addQuad(kind: number, { left, top, right, bottom }: Bounds, color: DrawColor): number {
    const { clip, toX, toY } = this;
    if (Math.max(left, clip.left) >= Math.min(right, clip.right)) return -1;
    if (Math.max(top, clip.top) >= Math.min(bottom, clip.bottom)) return -1;
    const quad = this.pass.add();
    const { values } = this.pass;
    values[quad + PAINT_QUAD.cover] = Math.max(left, clip.left) + toX;
    values[quad + PAINT_QUAD.cover + 1] = Math.max(top, clip.top) + toY;
    values[quad + PAINT_QUAD.cover + 2] = Math.min(right, clip.right) + toX;
    values[quad + PAINT_QUAD.cover + 3] = Math.min(bottom, clip.bottom) + toY;
    values[quad + PAINT_QUAD.kind] = kind;
    values[quad + PAINT_QUAD.opacity] = this.opacity;
    this.setRoundedClips(quad);
    this.setColor(quad + PAINT_QUAD.color, color);
    return quad;
  }

  /** Of the clips round a quad, only those count that have a corner in it. */
  private setRoundedClips(quad: number): void {
    const { values } = this.pass;
    const { toX, toY } = this;
    const cover = quad + PAINT_QUAD.cover;
    let count = 0;
    for (let clip = this.state?.rounded; clip && count < ROUNDED_CLIPS; clip = clip.outer) {
      const { left, top, right, bottom } = this.snap(clip.bounds, rounded);
      const radius = clip.radius * this.scale;
      if (values[cover] >= left + toX + radius && values[cover + 2] <= right + toX - radius) continue;
      if (values[cover + 1] >= top + toY + radius && values[cover + 3] <= bottom + toY - radius) continue;
      this.setShape(quad + PAINT_QUAD.clips + 4 * count, rounded);
      values[quad + PAINT_QUAD.clipRadii + count++] = radius;
    }
    while (count < ROUNDED_CLIPS) values[quad + PAINT_QUAD.clipRadii + count++] = 0;
  }

  private snap({ left, top, right, bottom }: Bounds, target = boundsAt(0, 0, 0, 0)): Bounds {
    const { scale } = this;
    target.left = Math.round(left * scale);
    target.top = Math.round(top * scale);
    target.right = Math.round(right * scale);
    target.bottom = Math.round(bottom * scale);
    return target;
  }

  private setShape(offset: number, { left, top, right, bottom }: Bounds): void {
    const { values } = this.pass;
    values[offset] = left + this.toX;
    values[offset + 1] = top + this.toY;
    values[offset + 2] = right + this.toX;
    values[offset + 3] = bottom + this.toY;
  }

  private setRadii(offset: number, radius: CornerRadius, growth = 0): void {
    for (let corner = 0; corner < 4; corner++) {
      const own = typeof radius === 'number' ? radius : radius[corner];
      this.pass.values[offset + corner] = Math.max(own + growth, 0) * this.scale;
    }
  }

  private setColor(offset: number, color: DrawColor): void {
    for (let channel = 0; channel < 4; channel++) this.pass.values[offset + channel] = color[channel];
  }
}
