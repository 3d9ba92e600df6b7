import { CALL, type GpuKernel, STEP, TEXEL, WINDOW } from '../../../shared/particles/gpu/effect.js';
import type { RangePass } from '../../backend/range-pass.js';
import type { EffectMember } from './effect-member.js';
import type { SlotPool } from './slot-pool.js';

/** In place of a call's source: the update, and births that come from no event. */
const UPDATE = -2;
const SPAWN = -1;

/** Runs steps in rounds. In each, every member that has one waiting takes it, and like kernels share a draw. */
export class Stepper {
  /** Five numbers for each draw of this frame: the emitter, the source, the side, and its rectangles. */
  private readonly draws: number[] = [];
  private drawCount = 0;
  private readonly due: EffectMember[] = [];

  constructor(
    private readonly pass: RangePass,
    private readonly pools: readonly SlotPool[],
  ) {}

  /** Adds a round, and returns how many slots it steps, or -1 if no member has a step. */
  addRound(members: readonly (EffectMember | undefined)[]): number {
    const { pass, pools, due } = this;
    let count = 0;
    let started: EffectMember | undefined;
    for (const member of members) {
      if (!member?.queue.count) continue;
      due[count++] = member;
      if (member.step >= 0) started ??= member;
    }
    due.length = count;
    if (count === 0) return -1;
    for (const member of due) {
      const { words, start, count: steps } = member.queue;
      started ??= member;
      // A newcomer picks the side from which it ends up on that of the others, so that they share their draws.
      if (member.step < 0) member.side = started.side ^ ((steps - started.queue.count) & 1);
      member.rowOffset = pass.addRow(words, start, start + words[start + STEP.words]) * TEXEL - start;
      member.cursor = start + STEP.stride;
    }
    let slots = 0;
    for (let emitter = 0; emitter < pools.length; emitter++) {
      for (let source = UPDATE; source < pools[emitter].description.sources.length; source++) {
        for (let side = 0; side < 2; side++) this.addDraw(emitter, source, side);
      }
      for (const member of due) slots += this.endEmitter(member, emitter);
    }
    for (const member of due) member.endStep();
    return slots;
  }

  /** Draws the rounds that were added. */
  flush(): void {
    if (this.pass.length > 0) this.pass.run(this.drawAll);
  }

  private readonly drawAll = (): void => {
    const { draws, pools, drawCount } = this;
    this.drawCount = 0;
    for (let at = 0; at < drawCount; at += 5) {
      const emitter = draws[at];
      const source = draws[at + 1];
      const side = draws[at + 2];
      const feeder = pools[emitter].description.sources[Math.max(source, 0)];
      // An emitter that comes earlier has taken this step already.
      const events = source < 0 ? undefined : pools[feeder].state[feeder < emitter ? 1 - side : side];
      const name = source === UPDATE ? 'update' : source === SPAWN ? 'spawn' : 'spawnFromEvents';
      pools[emitter].draw(name, side, draws[at + 3], draws[at + 4], events);
    }
  };

  private addDraw(emitter: number, source: number, side: number): void {
    const { pass, draws } = this;
    const pool = this.pools[emitter];
    const first = pass.length;
    for (const member of this.due) {
      if (member.side !== side) continue;
      const { index, cursor, rowOffset } = member;
      const { words } = member.queue;
      let at = cursor + WINDOW.stride;
      if (source === UPDATE) {
        pool.addRing(index, words[cursor + WINDOW.firstSlot], words[cursor + WINDOW.slots], (at + rowOffset) / TEXEL);
        continue;
      }
      at += pool.description.update.rowWords;
      for (let call = words[cursor + WINDOW.calls]; call > 0; call--, at += callWords(pool, words, at)) {
        if ((words[at + CALL.source] | 0) !== source) continue;
        pool.addRing(index, words[at + CALL.firstSlot], words[at + CALL.slots], (at + CALL.stride + rowOffset) / TEXEL);
      }
    }
    if (pass.length === first) return;
    draws[this.drawCount++] = emitter;
    draws[this.drawCount++] = source;
    draws[this.drawCount++] = side;
    draws[this.drawCount++] = first;
    draws[this.drawCount++] = pass.length;
  }

  /** Keeps the emitter's window, moves the cursor past its calls, and returns its slots. */
  private endEmitter(member: EffectMember, emitter: number): number {
    const pool = this.pools[emitter];
    const { cursor } = member;
    const { words } = member.queue;
    for (let word = 0; word < WINDOW.stride; word++)
      member.windows[emitter * WINDOW.stride + word] = words[cursor + word];
    member.cursor += WINDOW.stride + pool.description.update.rowWords;
    for (let call = words[cursor + WINDOW.calls]; call > 0; call--)
      member.cursor += callWords(pool, words, member.cursor);
    return words[cursor + WINDOW.slots];
  }
}

function callWords({ description }: SlotPool, words: Uint32Array, call: number): number {
  const kernel = (words[call + CALL.source] | 0) === SPAWN ? description.spawn : description.spawnFromEvents;
  return CALL.stride + (kernel as GpuKernel).rowWords;
}
