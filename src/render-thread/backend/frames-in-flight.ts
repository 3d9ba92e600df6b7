import type { WebGLRenderer } from 'three';
import { now } from '../../shared/clock.js';
import { GpuFence } from './gpu-fence.js';

const MAX_FRAMES = 3;
const MAX_WAIT_MS = 2000;

/** The frames that the GPU has yet to finish. Firefox offers a worker more frames however far behind the GPU is. */
export class FramesInFlight {
  /** The oldest comes first. None once the driver is taken to report nothing. */
  private fences: GpuFence[];
  private addedAt = 0;
  private hasReported = false;

  constructor(renderer: WebGLRenderer) {
    this.fences = Array.from({ length: MAX_FRAMES }, () => new GpuFence(renderer));
  }

  /** Whether the next frame should wait. It never has to for long. */
  isFull(): boolean {
    const oldest = this.fences[0];
    if (!oldest?.isSet) return false;
    if (!oldest.isPending) this.hasReported = true;
    else if (now() - this.addedAt < MAX_WAIT_MS) return true;
    if (!this.hasReported) this.fences = [];
    return false;
  }

  /** Call it after a frame's draws. */
  add(): void {
    const fence = this.fences.shift();
    if (!fence) return;
    fence.clear();
    fence.flush(true);
    this.fences.push(fence);
    this.addedAt = now();
  }
}
