import { checkNumber } from '../../../shared/check.js';
import type { SpawnSpan } from './module.js';

export interface Timing {
  /** Seconds in one loop. */
  duration: number;
  /** How many loops to run. */
  loops: number;
  /** Seconds before the first. */
  delay: number;
}

export const TIMING_DEFAULTS: Timing = { duration: Infinity, loops: 1, delay: 0 };

export const TIMING_NAMES = ['duration', 'loops', 'delay'] as const;

/** Times this close together count as one, so that totals do not depend on how a tick rate rounds. */
export const TIME_TOLERANCE = 1e-7;

/** For the same reason, a birth that is this close to being due is due. */
export const BIRTH_TOLERANCE = 1e-6;

export function checkTiming({ duration, loops, delay }: Partial<Timing>, label: (option: string) => string): void {
  if (duration !== undefined && duration !== Infinity) checkNumber(label('duration'), duration, { min: 0.001 });
  if (loops !== undefined && loops !== Infinity) checkNumber(label('loops'), loops, { integer: true, min: 1 });
  if (delay !== undefined) checkNumber(label('delay'), delay, { min: 0 });
}

/** Where an emitter is in its delay and its loops. */
export class Timeline {
  /** Seconds since the loop began. Negative during the delay. */
  time = 0;
  private loop = 0;
  /** What rounding left of the last step. Over days it would add up. */
  private rest = 0;

  constructor(readonly timing: Timing) {
    this.restart();
  }

  restart(): void {
    this.time = -this.timing.delay;
    this.loop = this.rest = 0;
  }

  /** Whether it will not pass `lastTime` of a loop again. */
  isPast(lastTime: number): boolean {
    const { loops, duration } = this.timing;
    const isLastLoop = this.loop === loops - 1 || duration === Infinity;
    return this.loop >= loops || lastTime < 0 || (isLastLoop && this.time > lastTime + TIME_TOLERANCE);
  }

  /** Moves on by `dt`, and visits each stretch of it that lies in one loop, which it describes in `span`. */
  advance({ dt }: { dt: number }, span: Pick<SpawnSpan, 'from' | 'to' | 'offset'>, visit: () => void): void {
    const { duration, loops } = this.timing;
    let left = dt + this.rest;
    while (left > TIME_TOLERANCE && this.loop < loops) {
      const from = this.time;
      const to = Math.min(from + left, from < 0 ? 0 : duration);
      span.from = from;
      span.to = to;
      span.offset = dt - left;
      if (from >= 0) visit();
      left -= to - from;
      this.time = to;
      if (to < duration - TIME_TOLERANCE) continue;
      this.loop++;
      this.time = 0;
      left -= duration - to;
    }
    this.rest = left;
  }
}
