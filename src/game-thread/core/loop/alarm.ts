/** Browsers stretch a chained timer that is shorter than this. */
const TIMER_FLOOR_MS = 4;
/** A longer timer overflows, and fires at once. */
const TIMER_CEILING_MS = 2 ** 31 - 1;

/** Calls back in a task of its own, so that messages and the user's handlers run in between. */
export class Alarm {
  private timer: ReturnType<typeof setTimeout> | undefined;
  /** A hop through this channel is a task with no least delay, and it ends a chain of timers. */
  private readonly hop = new MessageChannel();
  /** Hops go to and fro, because Node drains a port of a thousand messages before it looks at any other. */
  private nextPort = this.hop.port1;
  private hopping = false;
  private delayAfterHop: number | undefined;

  constructor(private readonly callback: () => void) {
    this.hop.port1.onmessage = this.hop.port2.onmessage = ({ target }) => {
      this.nextPort = target as MessagePort;
      const delay = this.delayAfterHop;
      this.hopping = false;
      this.delayAfterHop = undefined;
      if (delay === undefined) return;
      if (delay > 0) this.timer = setTimeout(callback, Math.ceil(delay));
      else callback();
    };
  }

  /** Replaces any earlier setting. */
  set(delayMs: number): void {
    this.clear();
    if (delayMs >= TIMER_FLOOR_MS) {
      this.timer = setTimeout(this.callback, Math.min(Math.ceil(delayMs), TIMER_CEILING_MS));
      return;
    }
    this.delayAfterHop = delayMs;
    if (!this.hopping) this.nextPort.postMessage(0);
    this.hopping = true;
  }

  clear(): void {
    clearTimeout(this.timer);
    this.delayAfterHop = undefined;
  }

  dispose(): void {
    this.clear();
    this.hop.port1.close();
  }
}
