import type { WebGLRenderer } from 'three';
import { PictureTarget } from '../backend/picture-target.js';
import { type Cell, ShelfPacker } from '../backend/shelf-packer.js';

const PAGE = { width: 2048, firstHeight: 128, keptHeight: 512, maxHeight: 8192 };
/** Pictures up to this size share pages. */
const SMALL = { width: 1008, height: 256 };
/** A page has this many levels, and its cells are aligned so that even in the last no texel lies in two. */
const PAGE_LEVELS = 5;
const ALIGNMENT = 2 ** (PAGE_LEVELS - 1);
const GUTTER = ALIGNMENT / 2;

/** The texels of a target that hold one picture. */
export interface Slot extends Cell {
  readonly target: PictureTarget;
  /** The picture, and the gutter that repeats its edges so that filtering never reaches a neighbour. */
  readonly cell: Cell;
}

interface Page {
  readonly packer: ShelfPacker;
  /** The texels of its cells, and the most that they have been. */
  used: number;
  peak: number;
}

/** Gives each picture a target of its own, or a part of a page, so that many small panels can be one draw. */
export class Slots {
  private readonly pages = new Map<PictureTarget, Page>();

  constructor(private readonly renderer: WebGLRenderer) {}

  /** A picture that must fill its texture is never shared. */
  allocate(width: number, height: number, fills: boolean, mipmaps: boolean): Slot {
    if (fills || width > SMALL.width || height > SMALL.height) {
      const cell = { x: 0, y: 0, width, height };
      return { ...cell, cell, target: new PictureTarget(this.renderer, width, height, mipmaps ? Infinity : 1) };
    }
    for (const [target, page] of this.pages) {
      const { packer } = page;
      const cell = packer.allocate(width + 2 * GUTTER, height + 2 * GUTTER);
      if (!cell) continue;
      page.used += cell.width * cell.height;
      page.peak = Math.max(page.peak, page.used);
      if (packer.usedHeight > target.height) target.grow(2 ** Math.ceil(Math.log2(packer.usedHeight)));
      return { x: cell.x + GUTTER, y: cell.y + GUTTER, width, height, cell, target };
    }
    const maxHeight = Math.min(PAGE.maxHeight, this.renderer.capabilities.maxTextureSize);
    const target = new PictureTarget(this.renderer, PAGE.width, PAGE.firstHeight, PAGE_LEVELS);
    this.pages.set(target, { packer: new ShelfPacker(PAGE.width, maxHeight, ALIGNMENT), used: 0, peak: 0 });
    return this.allocate(width, height, fills, mipmaps);
  }

  free({ target, cell }: Slot): void {
    const page = this.pages.get(target);
    if (page) {
      page.packer.free(cell);
      page.used -= cell.width * cell.height;
      if (page.used > 0) return;
    }
    this.pages.delete(target);
    target.dispose();
  }

  /** A large page that has lost half of its pictures. It is named once, and goes when the rest are freed. */
  takeSparse(): PictureTarget | undefined {
    for (const [target, page] of this.pages) {
      if (target.height <= PAGE.keptHeight || page.used * 2 > page.peak) continue;
      page.peak = page.used;
      return target;
    }
    return undefined;
  }
}
