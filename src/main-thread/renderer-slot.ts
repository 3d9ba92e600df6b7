import { TwinloopError } from '../shared/errors.js';
import { Listeners } from '../shared/listeners.js';
import type { RendererClient } from './presenter.js';

/** The waits before each new renderer. One more failure in a row is final. */
const RESTART_DELAYS_MS = [0, 250, 1000];
/** A renderer that has drawn for this long ends a row of failures. */
const HEALTHY_MS = 30_000;

/** Holds an app's renderer, and decides when one that has failed is replaced. */
export class RendererSlot<Renderer extends RendererClient> {
  /** None between a failure and the restart. */
  current: Renderer | undefined;
  /** Hears 'restart' when a new renderer has been made. */
  readonly restarts = new Listeners();
  private drawingSince = Infinity;
  private failuresInRow = 0;
  /** Those who wait for the next renderer, or for the end. */
  private readonly waiting: (() => void)[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly ended: AbortSignal) {
    ended.addEventListener('abort', () => {
      clearTimeout(this.timer);
      this.resumeWaiting();
    });
  }

  get drawing(): boolean {
    return this.drawingSince < Infinity;
  }

  set(renderer: Renderer): void {
    this.current = renderer;
    this.resumeWaiting();
  }

  markDrawing(): void {
    this.drawingSince = performance.now();
  }

  /** Acts on the renderer at once, or on the next if one is being replaced. */
  async use<Result>(action: (renderer: Renderer) => Promise<Result>): Promise<Result> {
    this.ended.throwIfAborted();
    if (this.current) return action(this.current);
    await new Promise<void>((resolve) => this.waiting.push(resolve));
    return this.use(action);
  }

  /** Ends the renderer, and calls `restart` after a wait. After too many failures it returns the app's last error. */
  fail(cause: TwinloopError, restart: () => void): TwinloopError | undefined {
    this.current?.terminate(cause);
    this.current = undefined;
    if (performance.now() - this.drawingSince > HEALTHY_MS) this.failuresInRow = 0;
    this.drawingSince = Infinity;
    const delay = RESTART_DELAYS_MS.at(this.failuresInRow++);
    if (delay === undefined) {
      const message = `the renderer failed ${this.failuresInRow} times in a row, so the app has ended. ${cause.message}`;
      return new TwinloopError('RENDERER_FAILED', message, { cause });
    }
    console.warn('Twinloop is replacing its renderer.', cause);
    this.timer = setTimeout(restart, delay);
    return undefined;
  }

  private resumeWaiting(): void {
    for (const resume of this.waiting.splice(0)) resume();
  }
}
