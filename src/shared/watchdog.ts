import type { Side, Vitals } from './vitals.js';

export const BEAT_MS = 100;
/** Two timers of one period drift past each other, so a beat or two may go missing from a sound worker. */
const LEAST_MISSED = 3;

/**
 * One worker's heartbeat, and its watch on the other's, so the page needs no timer. It counts its own beats and never
 * reads a clock: a sleeping laptop or a frozen tab stops both workers alike, and is no hang.
 */
export class Watchdog {
  private limit = Infinity;
  private missed = 0;
  private lastSeen = 0;

  constructor(
    private readonly vitals: Vitals,
    private readonly side: Side,
    private readonly onHang: () => void,
  ) {}

  watch(hangSeconds: number): void {
    this.limit = Math.max(Math.ceil((hangSeconds * 1000) / BEAT_MS), LEAST_MISSED);
    this.missed = 0;
  }

  /** Call every `BEAT_MS`. A hang is reported once, and again only after the other side has come back. */
  beat(): void {
    this.vitals.beat(this.side);
    const seen = this.vitals.beats(this.side === 'game' ? 'render' : 'game');
    this.missed = seen === this.lastSeen ? this.missed + 1 : 0;
    this.lastSeen = seen;
    if (this.missed === this.limit) this.onHang();
  }
}
