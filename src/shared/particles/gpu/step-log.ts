import { STEP } from './effect.js';

/** The most steps that wait or are kept. It bounds the work of catching up. */
export const MAX_STEPS = 4096;
/** The most words of steps that wait to be sent or run. */
export const MAX_WAITING_WORDS = 2 ** 21;

/** A bounded queue of one member's steps. Running them on empty slots gives its particles again. */
export class StepLog {
  /** The steps lie from `start` to `end`. */
  words = new Uint32Array(0);
  start = 0;
  end = 0;
  count = 0;

  constructor(
    private readonly horizon: number,
    private readonly maxWords = MAX_WAITING_WORDS,
  ) {}

  /** Adds the steps from `start` to `end` of `source`. Returns whether any had to go to make room. */
  append(source: Uint32Array, start: number, end: number): boolean {
    let dropped = false;
    for (let step = start; step < end; step += source[step + STEP.words]) {
      const length = source[step + STEP.words];
      this.reserve(length);
      const { words } = this;
      for (let word = 0; word < length; word++) words[this.end++] = source[step + word];
      const count = ++this.count;
      while ((source[step + STEP.number] - words[this.start + STEP.number]) >>> 0 > this.horizon) this.shift();
      if (this.isOver(1)) this.thin();
      dropped ||= this.count < count;
    }
    return dropped;
  }

  shift(): void {
    this.start += this.words[this.start + STEP.words];
    if (--this.count === 0) this.clear();
  }

  clear(): void {
    // What a prewarm or a stall took is given back.
    if (this.words.length > 2 ** 12) this.words = new Uint32Array(0);
    this.start = this.end = this.count = 0;
  }

  private isOver(share: number): boolean {
    return this.count > 1 && (this.count > MAX_STEPS * share || this.end - this.start > this.maxWords * share);
  }

  /** Old steps with no births go first: their particles then come back too young, which is better than not at all. */
  private thin(): void {
    const { words, count } = this;
    let kept = this.start;
    for (let index = 0, step = this.start; index < count; index++) {
      const length = words[step + STEP.words];
      if (words[step + STEP.essential] || index >= count >> 1) {
        words.copyWithin(kept, step, step + length);
        kept += length;
      } else this.count--;
      step += length;
    }
    this.end = kept;
    while (this.isOver(0.75)) this.shift();
  }

  private reserve(length: number): void {
    const { words, start, end } = this;
    if (end + length <= words.length) return;
    const needed = end - start + length;
    if (needed * 1.25 <= words.length && words.length <= needed * 8) words.copyWithin(0, start, end);
    else {
      this.words = new Uint32Array(Math.ceil(needed * 1.5));
      this.words.set(words.subarray(start, end));
    }
    this.start = 0;
    this.end = end - start;
  }
}
