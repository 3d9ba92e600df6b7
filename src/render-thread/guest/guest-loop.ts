import { now } from '../../shared/clock.js';
import { toReport } from '../../shared/errors.js';
import type { GuestStart } from '../../shared/guest.js';
import type { FrameSink, Receiver } from '../../shared/handoff/transport.js';
import { drawUncounted, isContextLost } from '../backend/renderer-access.js';
import type { Feature } from '../core/feature.js';
import { recordFrame } from '../core/frame-figures.js';
import { IDLE_CHECK_MS, IDLE_CHECKS } from '../core/frame-loop.js';
import type { ProxyRegistry, Stage } from '../core/proxy.js';
import { WorldMirror } from '../core/world-mirror.js';
import type { FrameDemand } from './frame-demand.js';
import type { GuestStage } from './guest-stage.js';

/** How often work that fences wait for is moved on while the host draws nothing. */
const HELD_WORK_MS = 8;
const IGNORE: FrameSink = { command() {}, records() {} };

/**
 * Keeps one handoff going in a host's thread. The host's frames drive it. Before the first, and whenever they stop, it
 * does their work without drawing, so that no fence waits for the host.
 */
export class GuestLoop {
  /** None once the context is lost. Publications are then acknowledged unread, since a new handoff will replay all. */
  mirror: WorldMirror<Stage> | undefined;
  private missedChecks = IDLE_CHECKS;
  private readonly idleTimer = setInterval(() => this.checkIdle(), IDLE_CHECK_MS);
  private heldWorkTimer: ReturnType<typeof setTimeout> | undefined;
  private waiting = false;
  private stopped = false;
  private frameMs = 0;

  constructor(
    private readonly stage: GuestStage,
    private readonly demand: FrameDemand,
    readonly receiver: Receiver,
    features: readonly Feature[],
    registry: ProxyRegistry,
    private readonly start: GuestStart,
  ) {
    const { vitals, tracer, notify } = start;
    const onRequest = () => queueMicrotask(this.askForFrame);
    this.mirror = new WorldMirror<Stage>({
      receiver,
      features,
      registry,
      host: stage,
      vitals,
      tracer,
      notify,
      onRequest,
    });
    this.waitForPublication();
  }

  /** Brings the proxies to the present. The host draws next, in the same task. */
  frame(): void {
    const start = now();
    this.missedChecks = 0;
    this.work(this.advance);
    this.frameMs = now() - start;
    queueMicrotask(this.afterDraw);
  }

  dropProxies(): void {
    this.mirror?.dispose();
    this.mirror = undefined;
  }

  stop(): void {
    this.stopped = true;
    clearInterval(this.idleTimer);
    clearTimeout(this.heldWorkTimer);
    this.dropProxies();
    this.receiver.dispose();
  }

  private get hostHasStopped(): boolean {
    return this.missedChecks >= IDLE_CHECKS;
  }

  private readonly advance = (mirror: WorldMirror<Stage>): void => {
    mirror.receive();
    mirror.update(now());
    this.stage.finishUpdate();
  };

  /** A frame cannot begin inside a proxy's work, so the host is told in a microtask. */
  private readonly askForFrame = (): void => {
    if (!this.stopped) this.demand.ask();
  };

  private readonly afterDraw = (): void => {
    if (this.stopped) return;
    recordFrame(this.start.vitals, this.stage.renderer, this.frameMs);
    this.mirror?.acknowledge();
    if (this.mirror?.isUnsettled) this.demand.ask();
    this.waitForPublication();
  };

  /** A change waits for the frame that it asks for, unless none is coming. */
  private readonly receiveBetweenFrames = (mirror: WorldMirror<Stage>): void => {
    mirror.receive();
    const { isUnsettled } = mirror;
    if (isUnsettled && this.hostHasStopped) {
      this.stage.updateMatrices();
      this.advance(mirror);
    }
    if (!isUnsettled || this.hostHasStopped) mirror.acknowledge();
    if (mirror.isHeld) this.heldWorkTimer = setTimeout(() => this.betweenFrames(), HELD_WORK_MS);
    if (isUnsettled) queueMicrotask(this.askForFrame);
  };

  private checkIdle(): void {
    this.missedChecks = this.demand.isResting ? 0 : this.missedChecks + 1;
    if (this.hostHasStopped) this.betweenFrames();
    else this.waitForPublication();
  }

  /** A host with a running loop is never woken: its next frame takes the publication. */
  private async waitForPublication(): Promise<void> {
    if (this.waiting || !this.actsBetweenFrames) return;
    this.waiting = true;
    await this.receiver.whenFresh();
    this.waiting = false;
    this.betweenFrames();
  }

  private get actsBetweenFrames(): boolean {
    return !this.stopped && (this.hostHasStopped || this.demand.isResting);
  }

  private betweenFrames(): void {
    clearTimeout(this.heldWorkTimer);
    if (!this.actsBetweenFrames) return;
    this.work(this.receiveBetweenFrames);
    this.waitForPublication();
  }

  /** What goes wrong is the supervisor's to mend, and never reaches the host's loop. */
  private work(action: (mirror: WorldMirror<Stage>) => void): void {
    if (this.stopped) return;
    try {
      if (isContextLost(this.stage.renderer)) this.dropProxies();
      const { mirror, receiver } = this;
      if (mirror) drawUncounted(this.stage.renderer, () => action(mirror));
      const unread = mirror ? undefined : receiver.take(IGNORE);
      if (unread) receiver.acknowledge(unread);
    } catch (thrown) {
      this.start.notify({ twinloop: 'crashed', report: toReport(thrown, 'RENDERER_FAILED', 'the renderer threw') });
    }
  }
}
