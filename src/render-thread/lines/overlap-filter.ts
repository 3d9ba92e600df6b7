import type { Vector2 } from 'three';
import { defineLayout } from '../../shared/layout.js';

/** Cells are 4 pixels square, and a word holds a row of 32. */
const CELL_BITS = 2;
const RANK_STEPS = 2 ** 28;
const INDEX_RANGE = 2 ** 22;
const FIRST_KEYS = 2 ** 10;
const BOX = defineLayout({ word: 1, left: 1, right: 1, top: 1, bottom: 1 });

/** Hides labels that would overlap. Each in turn claims its cells of a bitmap of the screen, so none meets another. */
export class OverlapFilter {
  private count = 0;
  private anyHides = false;
  /** Rank and index in one number each, so that they sort with no callback. */
  private keys = new Float64Array(FIRST_KEYS);
  private readonly boxes: number[] = [];
  private readonly owners: Uint32Array[] = [];
  private cells = new Int32Array();

  constructor(private readonly viewport: Vector2) {}

  /** `owner[word]` is zeroed to hide the box. Ranks from -1 to 1 go in rising order, after those below, which never hide. */
  add(
    owner: Uint32Array,
    word: number,
    rank: number,
    x: number,
    y: number,
    halfWidth: number,
    halfHeight: number,
  ): void {
    const { boxes, viewport } = this;
    const index = this.count++;
    if (index === this.keys.length) {
      const { keys } = this;
      this.keys = new Float64Array(index * 2);
      this.keys.set(keys);
    }
    this.anyHides ||= rank >= -1;
    this.keys[index] = (rank < -1 ? 0 : Math.round((rank + 2) * RANK_STEPS)) * INDEX_RANGE + index;
    this.owners[index] = owner;
    const box = index * BOX.stride;
    boxes[box + BOX.word] = word;
    boxes[box + BOX.left] = Math.max(x - halfWidth, 0) >> CELL_BITS;
    boxes[box + BOX.right] = Math.min(x + halfWidth, viewport.x - 1) >> CELL_BITS;
    boxes[box + BOX.top] = Math.max(y - halfHeight, 0) >> CELL_BITS;
    boxes[box + BOX.bottom] = Math.min(y + halfHeight, viewport.y - 1) >> CELL_BITS;
  }

  /** Hides what must go of the boxes that were added, and forgets them. */
  resolve(): void {
    const { count, anyHides } = this;
    this.count = 0;
    this.anyHides = false;
    if (anyHides) this.hide(count);
    if (this.keys.length <= 8 * Math.max(count, FIRST_KEYS)) return;
    this.keys = new Float64Array(FIRST_KEYS);
    this.boxes.length = this.owners.length = 0;
  }

  private hide(count: number): void {
    const { viewport } = this;
    const rowWords = (viewport.x >> (CELL_BITS + 5)) + 1;
    const words = rowWords * ((viewport.y >> CELL_BITS) + 1);
    this.cells = this.cells.length === words ? this.cells.fill(0) : new Int32Array(words);
    const keys = this.keys.subarray(0, count).sort();
    for (let turn = 0; turn < count; turn++) {
      const index = keys[turn] - Math.floor(keys[turn] / INDEX_RANGE) * INDEX_RANGE;
      const box = index * BOX.stride;
      if (keys[turn] < INDEX_RANGE || !this.visit(box, rowWords, false)) this.visit(box, rowWords, true);
      else this.owners[index][this.boxes[box + BOX.word]] = 0;
    }
  }

  /** Claims a box's cells, or says whether any is claimed. */
  private visit(box: number, rowWords: number, claim: boolean): boolean {
    const { boxes, cells } = this;
    const left = boxes[box + BOX.left];
    const right = boxes[box + BOX.right];
    for (let column = left >> 5; column <= right >> 5; column++) {
      const mask = (-1 << Math.max(left - column * 32, 0)) & (-1 >>> Math.max(column * 32 + 31 - right, 0));
      for (let row = boxes[box + BOX.top]; row <= boxes[box + BOX.bottom]; row++) {
        if (claim) cells[row * rowWords + column] |= mask;
        else if (cells[row * rowWords + column] & mask) return true;
      }
    }
    return false;
  }
}
