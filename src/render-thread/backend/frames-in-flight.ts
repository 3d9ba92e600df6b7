import type { WebGLRenderer } from 'three';
import { now } from '../../shared/clock.js';
import { GpuFence } from './gpu-fence.js';

const MAX_FRAMES = 3;
const MAX_WAIT_MS = 2000;

/** The frames that the GPU has yet to finish. Firefox offers a worker more frames however far behind the GPU is. */
export class FramesInFlight {
  /** The oldest comes first. */
  private readonly fences: GpuFence[];
  private addedAt = 0;
  private hasReported = false;

  constructor(renderer: WebGLRenderer) {
    this.fences = Array.from({ length: MAX_FRAMES }, () => new GpuFence(renderer));
  }

  /** Whether the next frame should wait. It never has to for long. */
  isFull(): boolean {
    const oldest = this.fences[0];
    if (oldest.isPending) return now() - this.addedAt < MAX_WAIT_MS;
    this.hasReported ||= oldest.isSet;
    return false;
  }

  /** Call it after a frame's draws. */
  add(): void {
    // A driver may never report, or be slow to start. Frames are not limited until its first fence has passed.
    if (!this.hasReported && this.fences[0].isPending) return;
    const fence = this.fences.shift() as GpuFence;
    fence.clear();
    fence.flush(true);
    this.fences.push(fence);
    this.addedAt = now();
  }
}
