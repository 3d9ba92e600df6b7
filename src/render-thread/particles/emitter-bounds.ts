import { Box3, type Matrix4, Sphere } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import type { HeapViews } from '../../shared/heap-views.js';
import { EMITTER_SPAN } from '../../shared/particles/emitter-batch.js';
import { type EmitterFrames, FRAME_FLOATS } from './emitter-frames.js';

const box = new Box3();
const extremes = new Float64Array(6);

/** Which records are each emitter's, and where it is in the root's space at the moment that a frame shows. */
export class EmitterBounds {
  count = 0;
  /** The centre and the radius of each. The radius is -1 for one that draws nothing, and may be infinite. */
  spheres = new Float64Array(0);
  readonly all = new Sphere();
  /** Goes up whenever any of it changes. */
  version = 0;
  private firstSpan = 0;
  private framesVersion = -1;

  constructor(
    private heap: Pick<HeapViews, 'f32' | 'u32'>,
    private readonly recordWords: number,
  ) {}

  firstRecord(emitter: number): number {
    return this.heap.u32[this.firstSpan + emitter * EMITTER_SPAN.stride + EMITTER_SPAN.start] / this.recordWords;
  }

  endRecord(emitter: number): number {
    return this.heap.u32[this.firstSpan + emitter * EMITTER_SPAN.stride + EMITTER_SPAN.end] / this.recordWords;
  }

  /** Returns how many records the spans reach to. */
  receive({ pointer, bytes }: Pick<RecordRange, 'pointer' | 'bytes'>, heap = this.heap): number {
    this.heap = heap;
    const last = (pointer + bytes) / 4 - 1;
    this.count = this.heap.u32[last];
    this.firstSpan = last - this.count * EMITTER_SPAN.stride;
    this.framesVersion = -1;
    const needed = this.count * 4;
    if (this.spheres.length < needed || this.spheres.length > needed * 8) this.spheres = new Float64Array(needed * 2);
    // Those of a `RecordSource` do not lie before the spans.
    let end = (this.firstSpan - pointer / 4) / this.recordWords;
    if (end > 0) return end;
    for (let emitter = 0; emitter < this.count; emitter++) {
      if (this.firstRecord(emitter) < this.endRecord(emitter)) end = Math.max(end, this.endRecord(emitter));
    }
    return end;
  }

  /**
   * The most that a particle's size over its clip-space w can be, where `toClip` leads from the root's space.
   * It is infinite if an emitter reaches to the eye, or gave no size.
   */
  largestProjected({ values }: Pick<EmitterFrames, 'values'>, { elements: clip }: Matrix4): number {
    const { spheres } = this;
    const { f32 } = this.heap;
    let largest = 0;
    for (let emitter = 0; emitter < this.count; emitter++) {
      const at = emitter * 4;
      if (spheres[at + 3] < 0) continue;
      const span = this.firstSpan + emitter * EMITTER_SPAN.stride;
      const frame = emitter * FRAME_FLOATS;
      const center = clip[3] * spheres[at] + clip[7] * spheres[at + 1] + clip[11] * spheres[at + 2] + clip[15];
      let reach = 0;
      for (let axis = 0, column = frame + 4; axis < 3; axis++, column++) {
        const slope = clip[3] * values[column] + clip[7] * values[column + 4] + clip[11] * values[column + 8];
        reach += Math.abs(slope) * f32[span + EMITTER_SPAN.extent + axis];
      }
      if (center + reach < 0) continue;
      const size = f32[span + EMITTER_SPAN.size] * values[frame + 3];
      if (!(center > reach && size > 0)) return Infinity;
      largest = Math.max(largest, size / (center - reach));
    }
    return largest;
  }

  update({ values, version }: Pick<EmitterFrames, 'values' | 'version'>): void {
    if (version === this.framesVersion) return;
    this.framesVersion = version;
    this.version++;
    const { spheres } = this;
    const { f32, u32 } = this.heap;
    extremes.fill(Infinity, 0, 3).fill(-Infinity, 3);
    for (let emitter = 0; emitter < this.count; emitter++) {
      const span = this.firstSpan + emitter * EMITTER_SPAN.stride;
      const frame = emitter * FRAME_FLOATS;
      spheres[emitter * 4 + 3] = -1;
      if (u32[span + EMITTER_SPAN.start] === u32[span + EMITTER_SPAN.end] || !(values[frame + 3] > 0)) continue;
      let square = 0;
      for (let at = frame + 4; at < frame + 7; at++)
        square = Math.max(square, values[at] ** 2 + values[at + 4] ** 2 + values[at + 8] ** 2);
      const extent = span + EMITTER_SPAN.extent;
      const diagonal = f32[extent] ** 2 + f32[extent + 1] ** 2 + f32[extent + 2] ** 2;
      const bounded = diagonal < Infinity;
      const radius = bounded ? Math.sqrt(diagonal * square) : Infinity;
      for (let axis = 0, row = frame + 4; axis < 3; axis++, row += 4) {
        let center = values[frame + axis] + values[row + 3];
        for (let at = 0; bounded && at < 3; at++) center += values[row + at] * f32[span + EMITTER_SPAN.center + at];
        spheres[emitter * 4 + axis] = center;
        extremes[axis] = Math.min(extremes[axis], center - radius);
        extremes[axis + 3] = Math.max(extremes[axis + 3], center + radius);
      }
      spheres[emitter * 4 + 3] = radius;
    }
    box.min.fromArray(extremes);
    box.max.fromArray(extremes, 3);
    box.getBoundingSphere(this.all);
    // The box's own sphere is far larger than the one sphere inside it.
    if (this.count === 1) this.all.radius = spheres[3];
  }
}
