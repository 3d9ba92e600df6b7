import type { Figures, Run } from '../protocol.js';

/** What a contender does in each frame. `index` counts every frame from 0, those of the warm-up included. */
export interface Workload {
  /** Runs before each frame, outside the timer. For computing inputs, never for touching the scene. */
  prepare?(index: number): void;
  /** Runs inside the first timed frame, before `frame`. */
  trigger?(): void;
  frame?(index: number): void;
  /** How many elements are live. It is checked against the size. */
  count?(): number;
  /** How many frames it takes to reach a steady state. */
  leadIn?: number;
  /** For a world at rest, or one that waits for shaders. Otherwise a frame with no draw is a fault. */
  mayDrawNothing?: boolean;
  /** Further figures to print. Runs after the timed frames. */
  report?(): Figures | Promise<Figures>;
  /** Where this contender's work differs from the others'. */
  note?: string;
}

/** Calls a workload's hooks in order, for ours and for a peer alike. */
export class WorkloadDriver {
  private index = 0;
  private triggered = false;

  constructor(readonly workload: Pick<Workload, 'prepare' | 'trigger' | 'frame'>) {}

  prepare(): void {
    this.workload.prepare?.(this.index);
  }

  frame({ kind }: Run): void {
    if (kind === 'timed' && !this.triggered) {
      this.triggered = true;
      this.workload.trigger?.();
    }
    this.workload.frame?.(this.index++);
  }
}
