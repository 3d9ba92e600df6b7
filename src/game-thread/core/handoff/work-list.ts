/** Storage for more than this many items is given up once a fraction of it has been enough for a while. */
const LEAST_STORAGE = 1024;
const IDLE_USES = 64;

/**
 * A list that is filled and emptied every tick. It keeps its storage, which an array gives up when its length is cut,
 * so it makes no garbage once it has reached its usual size.
 */
export class WorkList<Item> {
  /** Only the first `count` are in the list. */
  readonly items: Item[] = [];
  count = 0;
  private staleCount = 0;
  private idleUses = 0;

  push(item: Item): void {
    this.items[this.count++] = item;
  }

  /** Keeps the items that pass `test`, in order. */
  retain(test: (item: Item) => boolean): void {
    const { items, count } = this;
    let kept = 0;
    for (let index = 0; index < count; index++) if (test(items[index])) items[kept++] = items[index];
    this.truncate(kept);
  }

  /** Notes that one item no longer passes `test`, and drops all such once they are half of the list. */
  noteStale(test: (item: Item) => boolean): void {
    if (++this.staleCount * 2 > this.count) this.retain(test);
  }

  truncate(count: number): void {
    const { items } = this;
    this.staleCount = 0;
    // Cleared, so that the storage keeps no removed component alive.
    for (let index = count; index < this.count; index++) items[index] = undefined as Item;
    this.idleUses = items.length > Math.max(this.count * 4, LEAST_STORAGE) ? this.idleUses + 1 : 0;
    if (this.idleUses > IDLE_USES) items.length = count;
    this.count = count;
  }
}
