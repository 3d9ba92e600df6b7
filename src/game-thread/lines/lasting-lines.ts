import { type Kind, LINE_DEPTHS } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import { type BatchId, lastingLimitError, ticksOf } from './common-options.js';
import { LastingBatch } from './lasting-batch.js';
import type { LineStyle } from './line-style.js';
import { SetIndex } from './set-index.js';

export const LASTING_LINE_LIMIT = 2 ** 21;
/** Each further batch is four times the last, up to the largest: few draws for many lines, little memory for few. */
const FIRST_SLOTS = 2 ** 10;
const MOST_SLOTS = 2 ** 18;

/** Lines in neighbouring slots that end together. */
interface Run {
  holder: LastingBatch;
  first: number;
  end: number;
  batch: BatchId | undefined;
  ticks: number;
  /** The tick that ends it, or `UNPUBLISHED`. */
  expiry: number;
}

/** A lifetime starts when the line is published, so that no line ends before it could be seen. */
const UNPUBLISHED = -1;

/** Keeps the lines that outlive their snapshot. Expiring or clearing some never looks at the others. */
export class LastingLines {
  private count = 0;
  private limitReported = false;
  /** By kind and depth. */
  private readonly holders = new Map<number, LastingBatch[]>();
  private readonly byExpiry = new SetIndex<number, Run>();
  private readonly byBatch = new SetIndex<BatchId | undefined, Run>();
  private latest: Run | undefined;

  constructor(private readonly link: ComponentLink) {}

  add(kind: Kind, points: Float64Array, style: LineStyle): void {
    if (this.count === LASTING_LINE_LIMIT) {
      if (!this.limitReported) this.link.report(lastingLimitError(LASTING_LINE_LIMIT, 'lines and triangles'));
      this.limitReported = true;
      return;
    }
    const holder = this.holderWithRoom(kind, style.depth);
    const slot = holder.add(points, style);
    const ticks = ticksOf(style.lifetime, this.link.world.dt);
    const { latest } = this;
    this.count++;
    if (latest?.holder === holder && latest.end === slot && latest.ticks === ticks && latest.batch === style.batch) {
      latest.end++;
      return;
    }
    this.latest = { holder, first: slot, end: slot + 1, batch: style.batch, ticks, expiry: UNPUBLISHED };
    this.byExpiry.add(UNPUBLISHED, this.latest);
    this.byBatch.add(style.batch, this.latest);
    this.link.markChanged();
  }

  /** Starts the lifetime of the lines that are being published with `tick`. */
  schedule(tick: number): void {
    this.latest = undefined;
    for (const run of this.byExpiry.get(UNPUBLISHED) ?? []) {
      run.expiry = tick + run.ticks;
      this.byExpiry.add(run.expiry, run);
    }
    this.byExpiry.delete(UNPUBLISHED);
  }

  expire(tick: number): void {
    this.erase(this.byExpiry.get(tick));
  }

  clear(batch: BatchId | undefined): void {
    if (batch !== undefined) this.erase(this.byBatch.get(batch));
    else for (const runs of this.byBatch.values()) this.erase(runs);
  }

  private erase(runs: Set<Run> | undefined): void {
    if (!runs) return;
    for (const run of runs) {
      run.holder.erase(run.first, run.end);
      this.count -= run.end - run.first;
      this.byExpiry.remove(run.expiry, run);
      this.byBatch.remove(run.batch, run);
    }
    this.latest = undefined;
    if (this.count < LASTING_LINE_LIMIT / 2) this.limitReported = false;
    // One empty batch stays as a spare, so that a count that hovers at a boundary makes and drops none.
    for (const holders of this.holders.values()) {
      const spare = holders.findIndex(({ isEmpty }) => isEmpty);
      for (let index = holders.length - 1; index > spare; index--) {
        if (holders[index].isEmpty) this.link.release(holders.splice(index, 1)[0]);
      }
    }
  }

  private holderWithRoom(kind: Kind, depth: number): LastingBatch {
    const key = kind * LINE_DEPTHS.length + depth;
    const holders = this.holders.get(key) ?? [];
    for (const holder of holders) if (holder.hasRoom) return holder;
    this.holders.set(key, holders);
    const holder = new LastingBatch(kind, LINE_DEPTHS[depth], Math.min(FIRST_SLOTS * 4 ** holders.length, MOST_SLOTS));
    holders.push(this.link.use(holder, () => holder));
    return holder;
  }
}
