import { now } from '../../shared/clock.js';
import type { DisplayRefresh } from '../../shared/display.js';

/** A timer counts whole milliseconds, and so may the clock, so a frame may seem this early. */
const SLACK_MS = 2;

/**
 * Calls back once for each refresh of the display, with the time to show. WebKit's animation frames in a worker are a
 * 15 ms timer, which beats against the display. There the page gives `refresh`, and a timer of ours keeps to that.
 */
export class FrameSource {
  refresh: DisplayRefresh | undefined;
  running = false;
  private request = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly onFrame: (time: number) => void) {}

  setRunning(running: boolean): void {
    if (running === this.running) return;
    this.running = running;
    cancelAnimationFrame(this.request);
    clearTimeout(this.timer);
    if (running) this.request = requestAnimationFrame(this.fire);
  }

  /** It asks for the next frame first, because a timer that is set late is held up for 4 ms. */
  private readonly fire = (): void => {
    const start = now();
    if (!this.refresh) {
      this.request = requestAnimationFrame(this.fire);
      this.onFrame(start);
      return;
    }
    const { time, period } = this.refresh;
    // The refresh's own time and not the timer's, so that every frame moves the world by the same step.
    const shown = time + Math.floor((start + SLACK_MS - time) / period) * period;
    this.timer = setTimeout(this.fire, Math.ceil(shown + period - start));
    this.onFrame(shown);
  };
}
