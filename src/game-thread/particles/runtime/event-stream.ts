import type { StreamPlan } from '../plan/emitter-plan.js';
import type { EmitterMemory } from './emitter-memory.js';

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
    private readonly memory: EmitterMemory,
    private readonly plan: StreamPlan,
    start: number,
    bytes: number,
  ) {
    this.halfBytes = bytes / 2;
    this.writing = start;
    this.pointer = start + this.halfBytes;
  }

  begin(): void {
    this.memory.ints[this.plan.cursorWord] = this.writing;
    this.memory.ints[this.plan.endWord] = this.writing + this.halfBytes;
  }

  finish(): void {
    const written = this.writing;
    this.count = (this.memory.ints[this.plan.cursorWord] - written) / (this.plan.words * 4);
    this.writing = this.pointer;
    this.pointer = written;
  }
}
