import { MOTION, POSE } from '../../../shared/pose.js';
import type { ParticleRendererInstance, RenderedEmitter } from '../effect/renderer.js';

/** What a member asks of its batch. */
export interface Batch {
  nextRecord(): number;
  /** Keeps the records at `nextRecord`, which lie in `box`. */
  append(count: number, box: Float64Array): void;
  framesChanged(): void;
  leave(member: BatchMember): void;
}

const frame = new Float64Array(MOTION.stride);
const box = new Float64Array(6);

/** One emitter's place in a batch. To add hooks of your own, wrap it and pass each of these on. */
export class BatchMember implements ParticleRendererInstance {
  /**
   * False until it has written records, so that those of its index's last owner are not drawn in its frame.
   * @internal
   */
  shown = false;
  /** A world-space emitter's origin, kept from when its frame last changed. */
  private origin: number[] | undefined;

  /** @internal */
  constructor(
    private readonly batch: Batch,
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
    this.measure();
    this.batch.append(count, box);
  }

  frameChanged(): void {
    this.origin = undefined;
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

  /** A local emitter's system may still move before it is drawn, so it is never culled. */
  private measure(): void {
    const { bounds, space } = this.emitter;
    if (space === 'world' && !this.origin) {
      this.emitter.writeFrame(frame, 0);
      this.origin = [...frame.subarray(MOTION.current + POSE.position).subarray(0, 3)];
    }
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = this.origin ? bounds[axis] + this.origin[axis] : -Infinity;
      box[axis + 3] = this.origin ? bounds[axis + 3] + this.origin[axis] : Infinity;
    }
  }
}
