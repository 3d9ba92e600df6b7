import { type Camera, Matrix4 } from 'three';
import type { HeapViews } from '../../shared/heap-views.js';
import { LOOK, SPRITE } from '../../shared/particles/sprites.js';
import { type EmitterFrames, FRAME_FLOATS } from './emitter-frames.js';
import type { BatchRecords } from './quad-batch-proxy.js';

/** Depths are spread over twice this many bits, and sorted in two passes. */
const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;
/** A longer run of equal keys is left to the engine's own sort. */
const SHORT_RUN = 24;

/**
 * Orders sprite records from back to front. Records change places when particles die, so a tie is settled by exact
 * depth, then emitter and id: the order of two particles never depends on where their records are.
 */
export class DepthSorter {
  private order = new Uint32Array(0);
  private spare = new Uint32Array(0);
  private keys = new Uint32Array(0);
  private depths = new Float32Array(0);
  /** For each emitter, the plane whose distance from a record's position is its depth. */
  private planes = new Float64Array(0);
  private readonly starts = new Uint32Array(2 * DIGITS);
  private readonly sortedFor = { view: new Matrix4(), records: -1, frames: -1 };

  constructor(private readonly recordWords: number) {}

  /** The records' indices in drawing order, or nothing if the last order still holds. */
  sort(
    heap: HeapViews,
    records: BatchRecords,
    frames: Pick<EmitterFrames, 'values' | 'version'>,
    camera: Camera,
  ): Uint32Array | undefined {
    const { sortedFor } = this;
    const view = camera.matrixWorldInverse;
    if (sortedFor.records === records.version && sortedFor.frames === frames.version && sortedFor.view.equals(view))
      return undefined;
    sortedFor.records = records.version;
    sortedFor.frames = frames.version;
    sortedFor.view.copy(view);
    this.reserve(records.count);
    this.findPlanes(frames.values, view);
    this.findKeys(heap, records);
    this.sortKeys(records.count);
    this.settleTies(heap.u32, records);
    return this.order;
  }

  private reserve(count: number): void {
    if (count + 4 <= this.order.length && this.order.length <= Math.max(count * 8, 2 ** 16)) return;
    const length = Math.ceil(count * 1.5) + 4;
    this.order = new Uint32Array(length);
    this.spare = new Uint32Array(length);
    this.keys = new Uint32Array(length);
    this.depths = new Float32Array(length);
  }

  private findPlanes(frames: Float32Array, { elements: view }: Matrix4): void {
    if (this.planes.length * 4 < frames.length) this.planes = new Float64Array(frames.length / 4);
    for (let frame = 0, plane = 0; frame < frames.length; frame += FRAME_FLOATS, plane += 4) {
      for (let column = 0; column < 4; column++) {
        let sum = column === 3 ? view[14] : 0;
        for (let row = 0; row < 3; row++) {
          sum += view[row * 4 + 2] * (frames[frame + 4 + row * 4 + column] + (column === 3 ? frames[frame + row] : 0));
        }
        this.planes[plane + column] = sum;
      }
    }
  }

  private findKeys({ f32, u32 }: HeapViews, { pointer, count }: BatchRecords): void {
    const { depths, keys, planes, starts, recordWords } = this;
    let least = Infinity;
    let most = -Infinity;
    for (let index = 0, record = pointer >>> 2; index < count; index++, record += recordWords) {
      const plane = (u32[record + SPRITE.look] >>> LOOK.emitter) * 4;
      const at = record + SPRITE.position;
      const depth = Math.fround(
        f32[at] * planes[plane] + f32[at + 1] * planes[plane + 1] + f32[at + 2] * planes[plane + 2] + planes[plane + 3],
      );
      depths[index] = depth;
      if (depth < least) least = depth;
      if (depth > most) most = depth;
    }
    const scale = most > least ? (DIGITS * DIGITS - 1) / (most - least) : 0;
    starts.fill(0);
    for (let index = 0; index < count; index++) {
      const key = ((depths[index] - least) * scale) | 0;
      keys[index] = key;
      starts[key & (DIGITS - 1)]++;
      starts[DIGITS + (key >>> DIGIT_BITS)]++;
    }
  }

  private sortKeys(count: number): void {
    const { keys, order, spare, starts } = this;
    for (let digit = 0, sum = 0; digit < 2 * DIGITS; digit++) {
      const size = starts[digit];
      if (digit === DIGITS) sum = 0;
      starts[digit] = sum;
      sum += size;
    }
    for (let index = 0; index < count; index++) spare[starts[keys[index] & (DIGITS - 1)]++] = index;
    for (let place = 0; place < count; place++)
      order[starts[DIGITS + (keys[spare[place]] >>> DIGIT_BITS)]++] = spare[place];
  }

  private settleTies(u32: Uint32Array, { pointer, count }: BatchRecords): void {
    const { keys, order, depths, recordWords } = this;
    const word = (index: number, field: number) => u32[(pointer >>> 2) + index * recordWords + field];
    const compare = (a: number, b: number) =>
      depths[a] - depths[b] ||
      (word(a, SPRITE.look) >>> LOOK.emitter) - (word(b, SPRITE.look) >>> LOOK.emitter) ||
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
