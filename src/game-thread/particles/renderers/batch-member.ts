import type { HeapViews } from '../../../shared/heap-views.js';
import { EMITTER_SPAN } from '../../../shared/particles/emitter-batch.js';
import type { ParticleRendererInstance, RenderedEmitter } from '../runtime/renderer.js';
import type { EmitterBatch } from './emitter-batch.js';

/** One emitter's place in a batch. To add hooks of your own, wrap it and pass each of these on. */
export class BatchMember implements ParticleRendererInstance {
  /**
   * False until it has written records, so that those of its index's last owner are not drawn in its frame.
   * @internal
   */
  shown = false;
  /** Its records of this tick. */
  private first = 0;
  private count = 0;
  /** The emitter's bounds in the last tick, if it had records then. */
  private readonly lastBounds = new Float64Array(6);
  private hadRecords = false;

  /** @internal */
  constructor(
    private readonly batch: EmitterBatch,
    readonly emitter: RenderedEmitter,
    readonly index: number,
    private readonly onLeave: () => void,
  ) {}

  beginRecords(): number {
    return this.batch.nextRecord();
  }

  endRecords(count: number): void {
    if (count === 0) return;
    if (!this.shown) this.batch.framesChanged();
    this.shown = true;
    this.first = this.batch.append(count);
    this.count = count;
  }

  frameChanged(): void {
    if (this.shown) this.batch.framesChanged();
  }

  complete(): void {
    this.frameChanged();
    this.shown = false;
  }

  dispose(): void {
    this.batch.leave(this);
    this.onLeave();
  }

  /** @internal Writes its `EMITTER_SPAN` at the end of a tick. */
  writeSpan({ f32, u32 }: HeapViews, span: number): void {
    const { first, count, lastBounds } = this;
    const { bounds, recordWords } = this.emitter;
    const earlier = this.hadRecords ? lastBounds : bounds;
    u32[span + EMITTER_SPAN.start] = first * recordWords;
    u32[span + EMITTER_SPAN.end] = (first + count) * recordWords;
    this.hadRecords = count > 0;
    this.count = 0;
    if (count === 0) return;
    for (let low = 0, high = 3; low < 3; low++, high++) {
      const center = (bounds[low] + bounds[high]) / 2;
      const extent = Math.max(bounds[high] - center, earlier[high] - center, center - earlier[low]);
      f32[span + EMITTER_SPAN.center + low] = center;
      f32[span + EMITTER_SPAN.extent + low] = extent;
      lastBounds[low] = bounds[low];
      lastBounds[high] = bounds[high];
    }
    f32[span + EMITTER_SPAN.size] = bounds[6];
  }
}
