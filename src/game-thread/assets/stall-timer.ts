/** Calls `onStall` once `seconds` have passed with no `reset`. */
export class StallTimer {
  private waited = 0;
  private readonly interval: number;

  constructor(
    public seconds: number,
    onStall: () => void,
  ) {
    // Seconds are counted, and not read from a clock, so that a busy thread or a sleeping laptop is not a stall.
    this.interval = setInterval(() => {
      if (++this.waited === this.seconds) onStall();
    }, 1000);
  }

  reset(): void {
    this.waited = 0;
  }

  stop(): void {
    clearInterval(this.interval);
  }
}
