import { type Camera, Matrix4 } from 'three';
import type { HeapViews } from '../../shared/heap-views.js';
import { EMITTER_INDEX_MASK, POINT } from '../../shared/particles/emitter-batch.js';
import { RadixSort } from '../../shared/particles/radix-sort.js';
import { SPRITE } from '../../shared/particles/sprites.js';
import type { BatchRecords } from './batch-proxy.js';
import { type EmitterFrames, FRAME_FLOATS } from './emitter-frames.js';

/** Depths are spread over this many steps, which two passes sort. */
const GREATEST_KEY = 2 ** 22 - 1;
/** A longer run of equal keys is left to the engine's own sort. */
const SHORT_RUN = 24;
/** Room for this many sprites is kept between bursts. */
const KEPT_SPRITES = 65_536;

const view = new Matrix4();

/**
 * Orders sprite records from back to front. Records change places when particles die, so a tie is settled by exact
 * depth, then emitter and id: the order of two particles never depends on where their records are.
 */
export class DepthSorter {
  private radix = new RadixSort();
  private depths = new Float32Array(0);
  /** For each emitter, the plane whose distance from a record's position is its depth. */
  private planes = new Float64Array(0);
  private readonly sortedFor = { view: new Matrix4(), records: -1, frames: -1 };

  constructor(private readonly recordWords: number) {}

  /** The records' indices in drawing order, or nothing if the last order still holds. */
  sort(
    heap: HeapViews,
    records: BatchRecords,
    frames: Pick<EmitterFrames, 'values' | 'version' | 'space'>,
    camera: Camera,
  ): Uint32Array | undefined {
    const { sortedFor } = this;
    view.multiplyMatrices(camera.matrixWorldInverse, frames.space.matrixWorld);
    if (sortedFor.records === records.version && sortedFor.frames === frames.version && sortedFor.view.equals(view))
      return undefined;
    sortedFor.records = records.version;
    sortedFor.frames = frames.version;
    sortedFor.view.copy(view);
    this.radix.reset(records.count);
    if (this.depths.length !== this.radix.keys.length) this.depths = new Float32Array(this.radix.keys.length);
    this.findPlanes(frames.values);
    this.findKeys(heap, records);
    this.radix.sort(GREATEST_KEY);
    this.settleTies(heap.u32, records);
    return this.radix.order;
  }

  /** Gives back the room of a large burst. Call it when there is nothing left to sort. */
  trim(): void {
    if (this.depths.length <= KEPT_SPRITES) return;
    this.radix = new RadixSort();
    this.depths = new Float32Array(0);
  }

  private findPlanes(frames: Float32Array): void {
    const { elements } = view;
    if (this.planes.length * 4 !== frames.length) this.planes = new Float64Array(frames.length / 4);
    for (let frame = 0, plane = 0; frame < frames.length; frame += FRAME_FLOATS, plane += 4) {
      for (let column = 0; column < 4; column++) {
        let sum = column === 3 ? elements[14] : 0;
        for (let row = 0; row < 3; row++) {
          sum +=
            elements[row * 4 + 2] * (frames[frame + 4 + row * 4 + column] + (column === 3 ? frames[frame + row] : 0));
        }
        this.planes[plane + column] = sum;
      }
    }
  }

  private findKeys({ f32, u32 }: HeapViews, { pointer, count }: BatchRecords): void {
    const { depths, planes, recordWords } = this;
    const { keys } = this.radix;
    let least = Infinity;
    let most = -Infinity;
    for (let index = 0, record = pointer >>> 2; index < count; index++, record += recordWords) {
      const plane = (u32[record + POINT.sizeAndEmitter] & EMITTER_INDEX_MASK) * 4;
      const at = record + POINT.position;
      const depth = Math.fround(
        f32[at] * planes[plane] + f32[at + 1] * planes[plane + 1] + f32[at + 2] * planes[plane + 2] + planes[plane + 3],
      );
      depths[index] = depth;
      if (depth < least) least = depth;
      if (depth > most) most = depth;
    }
    const scale = most > least ? GREATEST_KEY / (most - least) : 0;
    for (let index = 0; index < count; index++) keys[index] = ((depths[index] - least) * scale) | 0;
  }

  private settleTies(u32: Uint32Array, { pointer, count }: BatchRecords): void {
    const { depths, recordWords } = this;
    const { keys, order } = this.radix;
    const word = (index: number, field: number) => u32[(pointer >>> 2) + index * recordWords + field];
    const compare = (a: number, b: number) =>
      depths[a] - depths[b] ||
      (word(a, POINT.sizeAndEmitter) & EMITTER_INDEX_MASK) - (word(b, POINT.sizeAndEmitter) & EMITTER_INDEX_MASK) ||
      (word(a, SPRITE.id) - word(b, SPRITE.id)) | 0;
    for (let start = 0, end = 1; start < count; start = end++) {
      const key = keys[order[start]];
      while (end < count && keys[order[end]] === key) end++;
      if (end - start > SHORT_RUN) {
        order.subarray(start, end).sort(compare);
        continue;
      }
      for (let next = start + 1; next < end; next++) {
        const moving = order[next];
        let place = next;
        for (; place > start && compare(order[place - 1], moving) > 0; place--) order[place] = order[place - 1];
        order[place] = moving;
      }
    }
  }
}
