import { STEP, WINDOW } from '../../../shared/particles/gpu/effect.js';
import { StepLog } from '../../../shared/particles/gpu/step-log.js';

/** A member that starts with more steps than this to run is not drawn until it is within so many of the present. */
const MAX_SHOWN_LAG = 8;

/** One system of an effect: the steps that it has yet to run, and where the last one left it. */
export class EffectMember {
  readonly queue: StepLog;
  /** Which of the two states holds its particles. */
  side = 0;
  /** The number and the tick of the last step that ran. */
  step = -1;
  tick = -1;
  /** That step's `WINDOW` for each emitter. */
  readonly windows: Uint32Array;
  readonly floats: Float32Array;
  /** While a step runs: where the pass has a copy of it, in words from its own, and where its next emitter starts. */
  rowOffset = 0;
  cursor = 0;
  private catchingUp = false;

  constructor(
    readonly index: number,
    readonly generation: number,
    emitters: number,
    horizon: number,
  ) {
    this.queue = new StepLog(horizon);
    this.windows = new Uint32Array(emitters * WINDOW.stride);
    this.floats = new Float32Array(this.windows.buffer);
  }

  receive(words: Uint32Array, start: number, end: number): void {
    const dropped = this.queue.append(words, start, end);
    // A GPU that is too slow to catch up must still show something.
    if (this.step < 0) this.catchingUp = this.queue.count > MAX_SHOWN_LAG;
    else if (dropped) this.catchingUp = false;
  }

  /** How many slots of an emitter to draw. */
  shownSlots(emitter: number): number {
    return this.catchingUp ? 0 : this.windows[emitter * WINDOW.stride + WINDOW.slots];
  }

  endStep(): void {
    const { queue } = this;
    this.step = queue.words[queue.start + STEP.number];
    this.tick = queue.words[queue.start + STEP.tick];
    this.side = 1 - this.side;
    queue.shift();
    this.catchingUp &&= queue.count > MAX_SHOWN_LAG;
  }
}
