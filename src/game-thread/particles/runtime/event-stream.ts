import type { StreamPlan } from '../plan/emitter-plan.js';

/** A list that kernels append to. It has two halves, so last tick's can be read while this tick's is written. */
export class EventStream {
  /** The last list that was finished. */
  pointer: number;
  count = 0;
  private writing: number;
  private readonly halfBytes: number;

  /** In one tick, all of a full emitter's particles may die, and as many may be born and die too. */
  static bytesFor({ words }: StreamPlan, capacity: number): number {
    return 2 * (2 * capacity * words * 4);
  }

  constructor(
    private readonly block: Int32Array,
    private readonly plan: StreamPlan,
    start: number,
    capacity: number,
  ) {
    this.halfBytes = EventStream.bytesFor(plan, capacity) / 2;
    this.writing = start;
    this.pointer = start + this.halfBytes;
  }

  begin(): void {
    this.block[this.plan.cursorWord] = this.writing;
    this.block[this.plan.endWord] = this.writing + this.halfBytes;
  }

  finish(): void {
    const written = this.writing;
    this.count = (this.block[this.plan.cursorWord] - written) / (this.plan.words * 4);
    this.writing = this.pointer;
    this.pointer = written;
  }
}
