import { type Kind, LINE_DEPTHS } from '../../shared/lines/line-records.js';
import type { ComponentLink } from '../core/component-link.js';
import { LastingBatch } from './lasting-batch.js';
import { type Lasting, Lifetimes } from './lifetimes.js';
import type { LineStyle } from './line-style.js';

export const LASTING_LINE_LIMIT = 2 ** 21;
/** Each further batch is four times the last, up to the largest: few draws for many lines, little memory for few. */
const FIRST_SLOTS = 2 ** 10;
const MOST_SLOTS = 2 ** 18;

/** Lines in neighbouring slots that end together. */
interface Run extends Lasting {
  holder: LastingBatch;
  first: number;
}

/** Keeps the lines that outlive their snapshot. */
export class LastingLines {
  readonly lifetimes: Lifetimes<Run>;
  /** By kind and depth. */
  private readonly holders: LastingBatch[][] = [];
  private latest: Run | undefined;

  constructor(private readonly link: ComponentLink) {
    this.lifetimes = new Lifetimes(link, LASTING_LINE_LIMIT, 'lines and triangles', (run) => this.erase(run));
  }

  add(kind: Kind, points: Float64Array, style: LineStyle): void {
    if (!this.lifetimes.hasRoom()) return;
    const holder = this.holderWithRoom(kind, style.depth);
    const slot = holder.add(points, style);
    this.lifetimes.count++;
    const { batch, lifetime } = style;
    const { latest } = this;
    const follows = latest?.holder === holder && latest.expiry === undefined && latest.first + latest.count === slot;
    if (follows && latest.lifetime === lifetime && latest.batch === batch) {
      latest.count++;
      return;
    }
    this.latest = { holder, first: slot, count: 1, batch, lifetime, expiry: undefined };
    this.lifetimes.add(this.latest);
  }

  private erase({ holder, first, count }: Run): void {
    holder.erase(first, first + count);
    this.latest = undefined;
    if (!holder.isEmpty) return;
    // One empty batch stays as a spare, so that a count that hovers at a boundary makes and drops none.
    const holders = this.holders.find((list) => list?.includes(holder)) as LastingBatch[];
    const [, surplus] = holders.filter(({ isEmpty }) => isEmpty);
    if (!surplus) return;
    holders.splice(holders.indexOf(surplus), 1);
    this.link.release(surplus);
  }

  private holderWithRoom(kind: Kind, depth: number): LastingBatch {
    const key = kind * LINE_DEPTHS.length + depth;
    this.holders[key] ??= [];
    const holders = this.holders[key];
    for (const holder of holders) if (holder.hasRoom) return holder;
    const holder = new LastingBatch(kind, LINE_DEPTHS[depth], Math.min(FIRST_SLOTS * 4 ** holders.length, MOST_SLOTS));
    holders.push(this.link.own(holder));
    return holder;
  }
}
