import { now } from '../../shared/clock.js';
import type { Tracer } from '../../shared/trace.js';
import type { Vitals } from '../../shared/vitals.js';
import { recordFrame } from './frame-figures.js';
import { FrameSource } from './frame-source.js';
import type { Frame, Stage } from './proxy.js';
import type { WorldMirror } from './world-mirror.js';

export const IDLE_CHECK_MS = 100;
/** After this many checks with no frame between them, the browser is taken to have stopped giving frames. */
export const IDLE_CHECKS = 5;

/** A stage that draws its own frames. */
export interface DrawingStage extends Stage {
  readonly framesInFlight?: { isFull(): boolean; add(): void };
  beginFrame(): void;
  draw(frame: Readonly<Frame>): void;
}

/** Draws a frame whenever the browser offers one, and keeps the handoff going when it offers none. */
export class FrameLoop {
  readonly frames = new FrameSource((time) => this.onFrame(time));
  private readonly idleTimer = setInterval(() => this.checkIdle(), IDLE_CHECK_MS);
  private checksSinceFrame = 0;
  private stopped = false;

  constructor(
    private readonly stage: DrawingStage,
    private readonly mirror: WorldMirror<Stage>,
    private readonly vitals: Vitals,
    private readonly tracer: Tracer,
  ) {}

  /** Frames run only while not hidden, and a new loop counts as hidden. */
  setHidden(hidden: boolean): void {
    this.frames.setRunning(!hidden && !this.stopped);
  }

  stop(): void {
    this.stopped = true;
    this.setHidden(true);
    clearInterval(this.idleTimer);
  }

  /** Draws afresh, because the drawing buffer is cleared once it has been shown. */
  screenshot(options: ImageEncodeOptions): Promise<Blob> {
    this.drawFrame(now());
    return (this.stage.renderer.domElement as unknown as OffscreenCanvas).convertToBlob(options);
  }

  private onFrame(time: number): void {
    const { framesInFlight } = this.stage;
    // Also for a frame that is skipped, so that fences go on waiting for a draw.
    this.checksSinceFrame = 0;
    if (framesInFlight?.isFull()) return;
    this.drawFrame(time);
    framesInFlight?.add();
  }

  private drawFrame(time: number): void {
    const { stage, mirror, vitals, tracer } = this;
    const start = now();
    stage.beginFrame();
    mirror.receive();
    mirror.update(time);
    const drawStart = tracer.begin();
    stage.draw(mirror.frame);
    tracer.end('draw', drawStart);
    recordFrame(vitals, stage.renderer, now() - start);
    // After the draw, so that a fence means that the change has been drawn.
    mirror.acknowledge();
  }

  /** A canvas that is out of sight may get no frames. Fences and memory must not wait for one. */
  private checkIdle(): void {
    if (this.frames.running && ++this.checksSinceFrame < IDLE_CHECKS) return;
    this.mirror.receive();
    this.mirror.update(now());
    this.mirror.acknowledge();
  }
}
