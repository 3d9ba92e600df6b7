/** A game thread that falls further behind than this, or than `CATCH_UP_TICKS` if that is longer, drops ticks. */
const CATCH_UP_MS = 100;
const CATCH_UP_TICKS = 2;
const SMOOTHING = 0.1;

/** Decides when each tick is due, and over which stretch of time the renderer blends into it. */
export class Pacer {
  /** When the next tick is due, on the shared clock. */
  dueAt = 0;
  blendStart = 0;
  blendDuration = 0;
  private intervalMs = 0;
  private usualLateness = 0;
  private usualCost = 0;

  /** Starts afresh at `time`, owing nothing. */
  restart(time: number, intervalMs: number): void {
    this.dueAt = time;
    this.intervalMs = intervalMs;
  }

  /** Gives up the ticks that are too old to catch up with, and returns how many. */
  dropBacklog(time: number): number {
    const excess = time - this.dueAt - Math.max(CATCH_UP_MS, CATCH_UP_TICKS * this.intervalMs);
    if (excess <= 0) return 0;
    this.dueAt += excess;
    return this.intervalMs > 0 ? Math.floor(excess / this.intervalMs) : 0;
  }

  /** Notes that the due tick ran from `start` to `end`, and schedules the next. */
  advance(start: number, end: number): void {
    const lateness = end - this.dueAt;
    this.usualLateness += (lateness - this.usualLateness) * SMOOTHING;
    this.usualCost += (end - start - this.usualCost) * SMOOTHING;
    // A snapshot arrives some time after its tick was due. Starting every blend that much later lets each one end as
    // the next arrives, with no hold and no jump.
    this.blendStart = this.dueAt + Math.min(this.usualLateness, lateness);
    this.blendDuration = Math.max(this.intervalMs, this.usualCost);
    this.dueAt += this.intervalMs;
  }
}
