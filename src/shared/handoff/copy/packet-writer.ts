import type { HeapViews } from '../../heap-views.js';
import { defineLayout, roundUp } from '../../layout.js';
import { DIRECTORY_ENTRY, FRAME_HEADER, writeEntry, writeReceipt } from '../frame-directory.js';
import type { PageLog, PublishedRange, Stamp } from '../transport.js';
import { BufferPool } from './buffer-pool.js';
import { copyBytes, PACKET, SPAN } from './packet.js';

/** Gathers the spans of the heap that a publication needs, and copies them into one buffer. */
export class PacketWriter {
  readonly pool = new BufferPool();
  private readonly lasting = new SpanList();
  private readonly snapshot = new SpanList();
  private assetBytes = 0;

  constructor(private readonly heap: HeapViews) {}

  addCommands(pointer: number, bytes: number): void {
    this.lasting.add(pointer, pointer, bytes, Infinity);
  }

  addAsset(pointer: number, bytes: number): void {
    this.lasting.add(pointer, pointer, bytes, Infinity);
    this.assetBytes += bytes;
  }

  /** Packs what was added, and those of the first `count` ranges that are newer than the publication `taken`. */
  pack(stamp: Stamp, cursor: number, ranges: readonly PublishedRange[], count: number, taken: number): ArrayBuffer {
    const { lasting, snapshot, heap } = this;
    let rangeCount = 0;
    for (let index = 0; index < count; index++) {
      const range = ranges[index];
      if (range.version <= taken) continue;
      rangeCount++;
      const start = range.pages ? this.addPages(range, range.pages, taken) : 0;
      snapshot.add(range.pointer + start, range.copyPointer + start, range.bytes - start, range.version);
    }
    const lastingAt = (PACKET.stride + rangeCount * DIRECTORY_ENTRY.stride) * 8;
    const snapshotAt = lastingAt + lasting.bytes;
    const end = snapshotAt + snapshot.bytes;
    const reusable = this.assetBytes * 2 < end;
    const buffer = reusable ? this.pool.take(end) : new ArrayBuffer(end);
    const f64 = new Float64Array(buffer);
    const i32 = new Int32Array(buffer);

    writeReceipt(f64, PACKET.frame, stamp, cursor);
    f64[PACKET.frame + FRAME_HEADER.heapBytes] = Math.max(lasting.reach, snapshot.reach);
    f64[PACKET.frame + FRAME_HEADER.directory] = PACKET.stride * 8;
    f64[PACKET.frame + FRAME_HEADER.rangeCount] = rangeCount;
    f64[PACKET.lastingSpans] = lastingAt;
    f64[PACKET.snapshotSpans] = snapshotAt;
    f64[PACKET.end] = end;
    f64[PACKET.reusable] = +reusable;
    for (let index = 0, entry = PACKET.stride; index < count; index++) {
      if (ranges[index].version <= taken) continue;
      writeEntry(f64, entry, ranges[index], ranges[index].copyPointer);
      entry += DIRECTORY_ENTRY.stride;
    }
    lasting.drain(heap.i32, f64, i32, lastingAt);
    snapshot.drain(heap.i32, f64, i32, snapshotAt);
    this.assetBytes = 0;
    return buffer;
  }

  /** Adds each run of pages that changed since `taken`, and returns the offset at which the pages end. */
  private addPages({ pointer, copyPointer }: PublishedRange, log: PageLog, taken: number): number {
    const { publications, pageBytes, endBytes } = log;
    for (let page = 0; page < publications.length; page++) {
      const start = page * pageBytes;
      let version = 0;
      for (; page < publications.length && publications[page] > taken; page++) {
        version = Math.max(version, publications[page]);
      }
      const end = Math.min(page * pageBytes, endBytes);
      if (end > start) this.snapshot.add(pointer + start, copyPointer + start, end - start, version);
    }
    return endBytes;
  }
}

const ITEM = defineLayout({ from: 1, to: 1, bytes: 1, version: 1 });
const KEPT_NUMBERS = 2 ** 14;

class SpanList {
  /** What the spans take up in a packet. */
  bytes = 0;
  /** Where the last of them ends in the renderer's heap. */
  reach = 0;
  /** Shortened only after a spike, so that it keeps its storage. */
  private readonly items: number[] = [];
  private length = 0;

  add(from: number, to: number, bytes: number, version: number): void {
    const { items, length } = this;
    const size = roundUp(bytes, 8);
    items[length + ITEM.from] = from;
    items[length + ITEM.to] = to;
    items[length + ITEM.bytes] = size;
    items[length + ITEM.version] = version;
    this.length += ITEM.stride;
    this.bytes += SPAN.stride * 8 + size;
    this.reach = Math.max(this.reach, to + size);
  }

  /** Writes the spans from byte `offset` of a packet, and forgets them. */
  drain(heap: Int32Array, f64: Float64Array, i32: Int32Array, offset: number): void {
    const { items } = this;
    for (let item = 0, at = offset; item < this.length; item += ITEM.stride) {
      const bytes = items[item + ITEM.bytes];
      f64[at / 8 + SPAN.pointer] = items[item + ITEM.to];
      f64[at / 8 + SPAN.bytes] = bytes;
      f64[at / 8 + SPAN.version] = items[item + ITEM.version];
      at += SPAN.stride * 8;
      copyBytes(heap, items[item + ITEM.from], i32, at, bytes);
      at += bytes;
    }
    if (items.length > Math.max(this.length * 16, KEPT_NUMBERS)) items.length = this.length;
    this.length = this.bytes = this.reach = 0;
  }
}
