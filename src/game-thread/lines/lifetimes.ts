import { TwinloopError } from '../../shared/errors.js';
import type { ComponentLink } from '../core/component-link.js';
import { type BatchId, type Timed, ticksOf } from './common-options.js';

/** Lines or labels that end together. */
export interface Lasting extends Timed {
  count: number;
  /** The tick that ends it, once it is published. */
  expiry: number | undefined;
}

/** Ends lasting things by tick or by batch id, and limits their number. Ending some never visits the others. */
export class Lifetimes<Item extends Lasting> {
  /** The lines or labels in all items. The owner counts each new one. */
  count = 0;
  private limitReported = false;
  private readonly byExpiry = new SetIndex<number | undefined, Item>();
  private readonly byBatch = new SetIndex<BatchId | undefined, Item>();

  constructor(
    private readonly link: ComponentLink,
    private readonly limit: number,
    private readonly things: string,
    private readonly onEnd: (item: Item) => void,
  ) {
    link.on('endOfTick', () => this.endAll(this.byExpiry.get(link.world.tick)));
  }

  /** Reports the limit when it is first reached. */
  hasRoom(): boolean {
    if (this.count < this.limit) return true;
    if (!this.limitReported) {
      const cause = `a world keeps at most ${this.limit} lasting ${this.things}, and drops the rest.`;
      this.link.report(new TwinloopError('LIMIT_REACHED', `${cause} Shorten their lifetime, or call lines.clear().`));
    }
    this.limitReported = true;
    return false;
  }

  add(item: Item): void {
    this.byExpiry.add(undefined, item);
    this.byBatch.add(item.batch, item);
    this.link.markChanged();
  }

  /** Call it in `publish`. A lifetime starts there, so that nothing ends before it could be seen. */
  start(): void {
    const { tick, dt } = this.link.world;
    for (const item of this.byExpiry.get(undefined) ?? []) {
      item.expiry = tick + ticksOf(item, dt);
      this.byExpiry.add(item.expiry, item);
    }
    this.byExpiry.delete(undefined);
  }

  /** Ends one batch, or everything. */
  clear(batch: BatchId | undefined): void {
    for (const items of batch === undefined ? this.byBatch.values() : [this.byBatch.get(batch)]) this.endAll(items);
  }

  end(item: Item): void {
    this.count -= item.count;
    this.limitReported &&= this.count >= this.limit / 2;
    this.byExpiry.remove(item.expiry, item);
    this.byBatch.remove(item.batch, item);
    this.onEnd(item);
  }

  private endAll(items: Set<Item> | undefined): void {
    if (items) for (const item of items) this.end(item);
  }
}

/** Sets by key. A key goes with the last of its members. */
class SetIndex<Key, Member> extends Map<Key, Set<Member>> {
  add(key: Key, member: Member): void {
    this.set(key, (this.get(key) ?? new Set<Member>()).add(member));
  }

  remove(key: Key, member: Member): void {
    const members = this.get(key);
    if (members?.delete(member) && members.size === 0) this.delete(key);
  }
}
