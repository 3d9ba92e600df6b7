/** Counted in short steps, so that a laptop that sleeps through a start-up has not missed it. */
const STEP_MS = 250;

/** Calls back when `seconds` pass without a restart. It has a timer only while it runs. */
export class Deadline {
  private timer: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly seconds: number,
    private readonly onMissed: () => void,
  ) {}

  restart(): void {
    this.cancel();
    let leftMs = this.seconds * 1000;
    this.timer = setInterval(() => {
      leftMs -= STEP_MS;
      if (leftMs > 0) return;
      this.cancel();
      this.onMissed();
    }, STEP_MS);
  }

  /** Gives a deadline that is running its whole time again. */
  extend(): void {
    if (this.timer) this.restart();
  }

  cancel(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
