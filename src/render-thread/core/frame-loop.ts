import { now } from '../../shared/clock.js';
import { isWebKit } from '../../shared/display.js';
import type { Tracer } from '../../shared/trace.js';
import type { Vitals } from '../../shared/vitals.js';
import { recordFrame, recordMemory } from './frame-figures.js';
import { FrameSource } from './frame-source.js';
import type { Governor } from './governor.js';
import type { Frame, Stage } from './proxy.js';
import type { WorldMirror } from './world-mirror.js';

export const IDLE_CHECK_MS = 100;
/** After this many checks with no frame between them, the browser is taken to have stopped giving frames. */
export const IDLE_CHECKS = 5;
/** A world in motion whose next tick is late is not at rest. Its frames go on for this long, and keep their rate. */
const LATE_TICK_MS = 10_000;

/** A stage that draws its own frames. */
export interface DrawingStage extends Stage {
  readonly framesInFlight: { isFull(): boolean; add(): void } | undefined;
  readonly gpuTimer: { begin(): void; end(): void; collect(): void } | undefined;
  /** Returns whether the stage itself needs this frame drawn. */
  beginFrame(): boolean;
  draw(frame: Readonly<Frame>): void;
}

/** Draws each frame that the browser offers, unless nothing has changed. It keeps the handoff going when none is offered. */
export class FrameLoop {
  readonly frames = new FrameSource((time) => this.onFrame(time));
  governor: Governor | undefined;
  private readonly idleTimer = setInterval(() => this.checkIdle(), IDLE_CHECK_MS);
  private checksSinceFrame = 0;
  private stopped = false;
  /** Whether the newest snapshot changed the picture. */
  private isInMotion = false;
  /** WebKit shows a worker's frame only once the next is drawn, so the last before a rest is drawn twice. */
  private owesFrame = false;

  constructor(
    private readonly stage: DrawingStage,
    private readonly mirror: WorldMirror<Stage>,
    readonly vitals: Vitals,
    private readonly tracer: Tracer,
  ) {}

  /** Frames run only while not hidden, and a new loop counts as hidden. */
  setHidden(hidden: boolean): void {
    this.frames.setRunning(!hidden && !this.stopped);
    this.governor?.rest();
    // A browser may drop the picture of a canvas that it does not show.
    this.mirror.requestFrame();
  }

  stop(): void {
    this.stopped = true;
    this.setHidden(true);
    clearInterval(this.idleTimer);
  }

  /** Draws afresh, because the drawing buffer is cleared once it has been shown. */
  screenshot(options: ImageEncodeOptions): Promise<Blob> {
    this.mirror.requestFrame();
    this.drawFrame(now());
    return (this.stage.renderer.domElement as unknown as OffscreenCanvas).convertToBlob(options);
  }

  private onFrame(time: number): void {
    const { framesInFlight } = this.stage;
    // Also for a frame that is skipped, so that fences go on waiting for a draw.
    this.checksSinceFrame = 0;
    if (framesInFlight?.isFull()) return;
    this.stage.gpuTimer?.collect();
    if (this.drawFrame(time)) {
      framesInFlight?.add();
      this.governor?.drew(time);
    } else {
      this.vitals.add('idleFrames', 1);
      this.governor?.rest();
    }
  }

  /** Returns whether there was anything to draw. */
  private drawFrame(time: number): boolean {
    const { stage, mirror, vitals, tracer } = this;
    const start = now();
    if (stage.beginFrame()) mirror.requestFrame();
    if (mirror.receive()) this.isInMotion = mirror.isChanging;
    if (this.isInMotion && time < mirror.blendEnd + LATE_TICK_MS) mirror.requestFrame();
    if (mirror.isChanging) stage.gpuTimer?.begin();
    const hasChanged = mirror.update(time);
    const draws = hasChanged || this.owesFrame;
    this.owesFrame = hasChanged && isWebKit();
    if (draws) {
      const drawStart = tracer.begin();
      stage.draw(mirror.frame);
      tracer.end('draw', drawStart);
      stage.gpuTimer?.end();
      recordFrame(vitals, stage.renderer, now() - start);
    } else {
      recordMemory(vitals, stage.renderer);
    }
    // After the draw, so that a fence means that the change has been drawn.
    mirror.acknowledge();
    return draws;
  }

  /** A canvas that is out of sight may get no frames. Fences and memory must not wait for one. */
  private checkIdle(): void {
    if (this.frames.running && ++this.checksSinceFrame < IDLE_CHECKS) return;
    this.mirror.receive();
    // The change is drawn once frames come again.
    if (this.mirror.update(now())) this.mirror.requestFrame();
    this.mirror.acknowledge();
  }
}
