export const NO_SLOT = -1;

/**
 * The slots of one skeletal renderer. A slot is held, idle or given back. It keeps its index through all three, and its
 * generation counts its holders. Every operation takes constant time.
 */
export class SlotPool {
  /** How many slots are held. */
  held = 0;
  /** How many slots are idle. */
  idle = 0;
  readonly generations: Uint32Array;
  /** A ring of the idle slots, from the one that has waited longest. */
  private readonly idleSlots: Int32Array;
  private readonly idleSince: Float64Array;
  private oldestIdle = 0;
  /** A stack of the indices that no slot has. */
  private readonly unused: Int32Array;

  constructor(readonly capacity: number) {
    this.generations = new Uint32Array(capacity);
    this.idleSlots = new Int32Array(capacity);
    this.idleSince = new Float64Array(capacity);
    this.unused = new Int32Array(capacity).map((_, index) => capacity - 1 - index);
  }

  /** How many slots exist. */
  get size(): number {
    return this.held + this.idle;
  }

  /** Takes the slot that was freed last, so that those the crowd no longer needs can time out. Else makes a new one. */
  take(): number {
    const slot =
      this.idle > 0
        ? this.idleSlots[(this.oldestIdle + --this.idle) % this.capacity]
        : this.unused[this.capacity - 1 - this.held];
    this.held++;
    this.generations[slot]++;
    return slot;
  }

  free(slot: number, time: number): void {
    this.held--;
    this.idleSlots[(this.oldestIdle + this.idle++) % this.capacity] = slot;
    this.idleSince[slot] = time;
  }

  /** Gives back the slots that have been idle since `time` or before, and any idle ones past `limit`. */
  shrink(time: number, limit: number): void {
    while (this.idle > 0) {
      const slot = this.idleSlots[this.oldestIdle];
      if (this.idleSince[slot] > time && this.size <= limit) return;
      this.unused[this.capacity - this.size] = slot;
      this.oldestIdle = (this.oldestIdle + 1) % this.capacity;
      this.idle--;
    }
  }
}
