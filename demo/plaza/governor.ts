const LEAST_LOAD = 0.021;
const SLOW_FPS = 27;
const SMOOTH_FPS = 50;
const SAMPLE_MS = 400;
const SMOOTHING = 0.5;

/** Finds the load, up to 1, that this device draws smoothly. It starts light, so that a slow one never stalls. */
export class Governor {
  fps = 0;
  load: number;
  private readonly fixed: boolean;
  private sampledAt = performance.now();
  private sampledFrame = 0;

  constructor(fixedLoad = NaN) {
    this.fixed = !Number.isNaN(fixedLoad);
    this.load = this.fixed ? clampLoad(fixedLoad) : LEAST_LOAD;
  }

  get isDue(): boolean {
    return performance.now() - this.sampledAt >= SAMPLE_MS;
  }

  /** `frame` is the count of frames drawn so far. */
  sample(frame: number): void {
    const elapsed = performance.now() - this.sampledAt;
    this.fps += (((frame - this.sampledFrame) * 1000) / elapsed - this.fps) * SMOOTHING;
    this.sampledAt += elapsed;
    this.sampledFrame = frame;
    if (this.fixed) return;
    if (this.fps < SLOW_FPS) this.load = clampLoad(this.load * 0.7);
    if (this.fps > SMOOTH_FPS) this.load = clampLoad(this.load * 1.5);
  }
}

function clampLoad(load: number): number {
  return Math.min(Math.max(load, LEAST_LOAD), 1);
}
