export const SLOT_COUNT = 3;

const SLOT_MASK = 3;
/** Set while the ready slot holds a snapshot that the reader has not taken. */
const FRESH = 4;
const FIRST = { back: 0, ready: 1, front: 2 };

/**
 * The writer's end of a triple buffer. At any moment the writer owns the back slot, the reader owns the front slot,
 * and one shared word names the third. Exchanges are the only writes to that word, so neither side can lose a race and
 * neither retries.
 */
export class SnapshotWriter {
  back = FIRST.back;

  constructor(
    private readonly words: Int32Array,
    private readonly readyWord: number,
  ) {
    Atomics.store(words, readyWord, FIRST.ready);
  }

  /** Hands over the back slot, and takes the ready one: either skipped, or given back by the reader. */
  publish(): void {
    this.back = Atomics.exchange(this.words, this.readyWord, this.back | FRESH) & SLOT_MASK;
  }
}

export class SnapshotReader {
  front = FIRST.front;

  constructor(
    private readonly words: Int32Array,
    private readonly readyWord: number,
  ) {}

  /** Swaps the front slot for the newest snapshot. False may be stale; true cannot be. */
  take(): boolean {
    // Only the reader clears the flag, so it is still set at the exchange.
    if (!(Atomics.load(this.words, this.readyWord) & FRESH)) return false;
    this.front = Atomics.exchange(this.words, this.readyWord, this.front) & SLOT_MASK;
    return true;
  }
}
