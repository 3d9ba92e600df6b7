import { whenChanged } from './word-change.js';

export const SLOT_COUNT = 3;

const SLOT_MASK = 3;
/** Set while the ready slot holds a snapshot that the reader has not taken. */
const FRESH = 4;
/** The shared word starts as 0, which names the ready slot, so either end may be made first. */
const FIRST = { back: 1, front: 2 };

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
  ) {}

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

  /** Resolves when there is a snapshot to take, or at any notification of the shared word. */
  async whenFresh(isOver: () => boolean): Promise<unknown> {
    const ready = Atomics.load(this.words, this.readyWord);
    return ready & FRESH || whenChanged(this.words, this.readyWord, ready, isOver);
  }
}
