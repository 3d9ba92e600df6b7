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
    const { spheres, count } = this;
    const { f32 } = this.heap;
    const { stride, extent, size } = EMITTER_SPAN;
    const x = clip[3];
    const y = clip[7];
    const z = clip[11];
    let largest = 0;
    for (let at = 0, span = this.firstSpan, frame = 0; at < count * 4; at += 4, span += stride, frame += FRAME_FLOATS) {
      if (spheres[at + 3] < 0) continue;
      const center = x * spheres[at] + y * spheres[at + 1] + z * spheres[at + 2] + clip[15];
      const reach =
        Math.abs(x * values[frame + 4] + y * values[frame + 8] + z * values[frame + 12]) * f32[span + extent] +
        Math.abs(x * values[frame + 5] + y * values[frame + 9] + z * values[frame + 13]) * f32[span + extent + 1] +
        Math.abs(x * values[frame + 6] + y * values[frame + 10] + z * values[frame + 14]) * f32[span + extent + 2];
      if (center + reach < 0) continue;
      const width = f32[span + size] * values[frame + 3];
      if (!(center > reach && width > 0)) return Infinity;
      if (width > largest * (center - reach)) largest = width / (center - reach);
    }
    return largest;
  }

  update({ values, version }: Pick<EmitterFrames, 'values' | 'version'>): void {
    if (version === this.framesVersion) return;
    this.framesVersion = version;
    this.version++;
    const { spheres, count } = this;
    const { f32, u32 } = this.heap;
    const { stride, start, end, center, extent } = EMITTER_SPAN;
    extremes.fill(Infinity, 0, 3).fill(-Infinity, 3);
    for (let at = 0, span = this.firstSpan, frame = 0; at < count * 4; at += 4, span += stride, frame += FRAME_FLOATS) {
      spheres[at + 3] = -1;
      if (u32[span + start] === u32[span + end] || !(values[frame + 3] > 0)) continue;
      const diagonal = squareAt(f32, span + extent, 1);
      const stretch = Math.max(
        squareAt(values, frame + 4, 4),
        squareAt(values, frame + 5, 4),
        squareAt(values, frame + 6, 4),
      );
      const bounded = diagonal < Infinity;
      const radius = bounded ? Math.sqrt(diagonal * stretch) : Infinity;
      const x = bounded ? f32[span + center] : 0;
      const y = bounded ? f32[span + center + 1] : 0;
      const z = bounded ? f32[span + center + 2] : 0;
      for (let axis = 0, row = frame + 4; axis < 3; axis++, row += 4) {
        const middle =
          values[frame + axis] + values[row + 3] + values[row] * x + values[row + 1] * y + values[row + 2] * z;
        spheres[at + axis] = middle;
        if (middle - radius < extremes[axis]) extremes[axis] = middle - radius;
        if (middle + radius > extremes[axis + 3]) extremes[axis + 3] = middle + radius;
      }
      spheres[at + 3] = radius;
    }
    box.min.fromArray(extremes);
    box.max.fromArray(extremes, 3);
    box.getBoundingSphere(this.all);
    // The box's own sphere is far larger than the one sphere inside it.
    if (this.count === 1) this.all.radius = spheres[3];
  }
}

/** The squared length of the vector whose components lie `step` apart. */
function squareAt(floats: Float32Array, first: number, step: number): number {
  const x = floats[first];
  const y = floats[first + step];
  const z = floats[first + 2 * step];
  return x * x + y * y + z * z;
}
