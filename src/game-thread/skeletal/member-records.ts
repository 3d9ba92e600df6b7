import { DataUtils } from 'three';
import type { HeapViews } from '../../shared/heap-views.js';
import { JUMP_TICKS, LOOK, MEMBER, MEMBER_CHANGE, type MemberLayout } from '../../shared/skeletal/crowd.js';
import { ATTRIBUTES } from '../particles/attributes.js';
import type { RenderedEmitter } from '../particles/renderer.js';
import type { PrivateAttributes } from './member-kernel.js';
import { NO_SLOT } from './slot-pool.js';

/** Far enough in the past for any fade to be over. */
const LONG_AGO = -1e9;

/**
 * The records that the kernel wrote in this tick. It copies each particle's look from a column, so a new look is
 * written to both: to the record for this tick, and to the column for those that follow.
 */
export class MemberRecords {
  readonly layout: MemberLayout;
  /** The first record's index in the heap's words. */
  start = 0;
  private readonly heap: HeapViews;
  private readonly dt: number;
  /** Each column's first index in the heap's words. */
  private readonly columns: Record<'look' | 'fadingLook' | 'fadingOffset' | 'fadeStart' | 'clipStart' | 'age', number>;

  constructor(
    emitter: RenderedEmitter,
    own: PrivateAttributes,
    private readonly crossFade: number,
  ) {
    const stride = emitter.recordWords;
    const change = emitter.column(own.fadeStart).stride * MEMBER.stride;
    const end = MEMBER.stride + (change && MEMBER_CHANGE.stride);
    this.layout = { stride, change, tint: stride > end ? end : 0 };
    this.heap = emitter.link.heap;
    this.dt = emitter.link.world.dt;
    const columnOf = (name: keyof PrivateAttributes) => emitter.column(own[name]).offsets[0];
    this.columns = {
      look: columnOf('look'),
      fadingLook: columnOf('fadingLook'),
      fadingOffset: columnOf('fadingOffset'),
      fadeStart: columnOf('fadeStart'),
      clipStart: emitter.column(own.clipStart).stride && columnOf('clipStart'),
      age: emitter.column(ATTRIBUTES.age).offsets[0],
    };
  }

  /** Gives a particle a look. One that was showing another clip of the same mesh fades from it. */
  setLook(index: number, look: number, restart: boolean, wasShown: boolean): void {
    const { columns, layout } = this;
    const { u32, f32 } = this.heap;
    const old = u32[columns.look + index];
    if (wasShown && old === look) return;
    const record = this.start + index * layout.stride;
    u32[columns.look + index] = u32[record + MEMBER.look] = look;

    // Where the old clip would be now, had the animation time not jumped with the change.
    const step = DataUtils.fromHalfFloat(u32[record + MEMBER.stepAndRandom] & 0xffff);
    const jump = step < 0 || step > JUMP_TICKS * this.dt ? step - this.dt : 0;
    const oldTime = f32[record + MEMBER.time] - jump;
    if (columns.clipStart) {
      const bound = f32[record + MEMBER.time] + f32[columns.clipStart + index];
      f32[columns.clipStart + index] = restart && wasShown ? bound : 0;
      f32[record + MEMBER.time] = bound - f32[columns.clipStart + index];
    }
    if (!layout.change) return;

    const change = record + layout.change;
    const fades = wasShown && old >> LOOK.meshShift === look >> LOOK.meshShift;
    // Only two clips can show at once. Of those in a fade that is cut short, the stronger stays.
    const keepsOlder = fades && f32[change + MEMBER_CHANGE.elapsed] < this.crossFade / 2;
    const offset = oldTime + (keepsOlder ? f32[columns.fadingOffset + index] : 0) - f32[record + MEMBER.time];
    if (!keepsOlder) u32[columns.fadingLook + index] = u32[change + MEMBER_CHANGE.look] = old;
    f32[columns.fadingOffset + index] = f32[change + MEMBER_CHANGE.timeOffset] = offset;
    f32[columns.fadeStart + index] = fades ? f32[columns.age + index] : LONG_AGO;
    f32[change + MEMBER_CHANGE.elapsed] = fades ? 0 : -LONG_AGO;
  }

  /** Moves the records of the first `held` holders to the front, and notes by slot where each went. */
  compact(slots: Float32Array, held: number, places: Int32Array): void {
    const { start } = this;
    const { u32 } = this.heap;
    const { stride } = this.layout;
    for (let index = 0, place = 0; place < held; index++) {
      if (slots[index] === NO_SLOT) continue;
      if (place < index) {
        for (let word = 0; word < stride; word++)
          u32[start + place * stride + word] = u32[start + index * stride + word];
      }
      places[slots[index]] = place++;
    }
  }
}
