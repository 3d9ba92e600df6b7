import { DirtyPages } from '../../shared/dirty-pages.js';
import {
  type Kind,
  type LineBatchDescription,
  type LineDepth,
  STYLE,
  WRITE_LINES,
} from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import { LineBatch } from './line-batch.js';
import type { LineStyle } from './line-style.js';

const PAGE_SLOTS = 16;

/** A fixed number of slots for lasting elements, drawn in one call. It never grows, so none is ever sent again. */
export class LastingBatch extends LineBatch {
  /** One past the highest slot that has been taken. */
  private slotsInUse = 0;
  private readonly freeSlots: number[] = [];
  private readonly dirty = new DirtyPages();
  private readonly stride = STYLE.stride + this.elementWords;

  constructor(
    kind: Kind,
    depth: LineDepth,
    private readonly slots: number,
  ) {
    super(kind, depth);
    this.floats = new Float32Array(slots * this.stride);
    this.words = new Int32Array(this.floats.buffer);
  }

  get isEmpty(): boolean {
    return this.slotsInUse === 0;
  }

  get hasRoom(): boolean {
    return this.slotsInUse - this.freeSlots.length < this.slots;
  }

  override describe(): LineBatchDescription {
    return { ...super.describe(), slots: this.slots };
  }

  /** Returns the element's slot. */
  add(points: Float64Array, style: LineStyle): number {
    const slot = this.freeSlots.pop() ?? this.slotsInUse++;
    this.writeStyle(slot * this.stride, style, points);
    this.writeElement(slot * this.stride + STYLE.stride, points);
    this.markSlots(slot, slot + 1);
    return slot;
  }

  erase(first: number, end: number): void {
    this.words.fill(0, first * this.stride, end * this.stride);
    // Backward, so that they are taken again in rising order.
    for (let slot = end - 1; slot >= first; slot--) this.freeSlots.push(slot);
    if (this.freeSlots.length === this.slotsInUse) this.freeSlots.length = this.slotsInUse = 0;
    this.markSlots(first, end);
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const { slotsInUse } = this;
    if (fresh || this.isEmpty) this.send(link, 0, slotsInUse);
    this.dirty.takeRuns((first, end) => {
      if (fresh || first * PAGE_SLOTS >= slotsInUse) return;
      this.send(link, first * PAGE_SLOTS, Math.min(end * PAGE_SLOTS, slotsInUse));
    });
  }

  private markSlots(first: number, end: number): void {
    for (let page = Math.floor(first / PAGE_SLOTS); page * PAGE_SLOTS < end; page++) this.dirty.mark(page);
    this.markChanged();
  }

  private send(link: ComponentLink, first: number, end: number): void {
    const records = this.words.subarray(first * this.stride, end * this.stride);
    const payload = link.command(0, (WRITE_LINES.stride + records.length) * 4) / 4;
    const { i32 } = link.heap;
    i32[payload + WRITE_LINES.first] = first;
    i32[payload + WRITE_LINES.slotsInUse] = this.slotsInUse;
    i32.set(records, payload + WRITE_LINES.stride);
  }
}
