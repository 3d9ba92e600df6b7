import type { HeapViews } from '../../shared/heap-views.js';
import {
  JUMP_TICKS,
  LOOK,
  MEMBER,
  MEMBER_FADE,
  MEMBER_SHAPE,
  type MemberLayout,
  meshOf,
} from '../../shared/skeletal/crowd.js';
import { ATTRIBUTES, type Attribute } from '../particles/attributes.js';
import type { RenderedEmitter } from '../particles/renderer.js';
import type { CrowdSettings } from './crowd-settings.js';
import { isShaped, type PrivateAttributes } from './member-kernel.js';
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
    private readonly settings: CrowdSettings,
  ) {
    const stride = emitter.recordWords;
    const has = (attribute: Attribute) => emitter.column(attribute).stride === 1;
    const afterFade = MEMBER.stride + (has(own.fadeStart) ? MEMBER_FADE.stride : 0);
    const afterShape = afterFade + (isShaped(settings, has) ? MEMBER_SHAPE.stride : 0);
    const part = (start: number, end: number) => (end > start ? start : 0);
    this.layout = {
      stride,
      fade: part(MEMBER.stride, afterFade),
      shape: part(afterFade, afterShape),
      tint: part(afterShape, stride),
    };
    this.heap = emitter.link.heap;
    this.dt = emitter.link.world.dt;
    const columnOf = (name: keyof PrivateAttributes) => emitter.column(own[name]).offsets[0];
    this.columns = {
      look: columnOf('look'),
      fadingLook: columnOf('fadingLook'),
      fadingOffset: columnOf('fadingOffset'),
      fadeStart: columnOf('fadeStart'),
      clipStart: has(own.clipStart) ? columnOf('clipStart') : 0,
      age: emitter.column(ATTRIBUTES.age).offsets[0],
    };
  }

  /** Gives a particle a look. One that was showing another clip of the same mesh fades from it. */
  setLook(index: number, look: number, restart: boolean, wasShown: boolean): void {
    const { columns, layout } = this;
    const { u32, f32 } = this.heap;
    const old = u32[columns.look + index] & LOOK.mask;
    if (wasShown && old === look) return;
    const record = this.start + index * layout.stride;
    u32[record + MEMBER.look] = u32[columns.look + index] += look - old;

    const time = f32[record + MEMBER.time];
    if (columns.clipStart) {
      const bound = time + f32[columns.clipStart + index];
      f32[columns.clipStart + index] = restart && wasShown ? bound : 0;
      f32[record + MEMBER.time] = bound - f32[columns.clipStart + index];
    }
    if (!layout.fade) return;

    const fade = record + layout.fade;
    // Where the old clip would be now, had the animation time not jumped with the change.
    const step = f32[fade + MEMBER_FADE.step];
    const oldTime = step < 0 || step > JUMP_TICKS * this.dt ? time - step + this.dt : time;
    const fades = wasShown && meshOf(old) === meshOf(look);
    // Only two clips can show at once. Of those in a fade that is cut short, the stronger stays.
    const keepsOlder = fades && f32[fade + MEMBER_FADE.elapsed] < this.settings.crossFade / 2;
    const offset = oldTime + (keepsOlder ? f32[columns.fadingOffset + index] : 0) - f32[record + MEMBER.time];
    if (!keepsOlder) u32[columns.fadingLook + index] = u32[fade + MEMBER_FADE.look] = old;
    f32[columns.fadingOffset + index] = f32[fade + MEMBER_FADE.timeOffset] = offset;
    f32[columns.fadeStart + index] = fades ? f32[columns.age + index] : LONG_AGO;
    f32[fade + MEMBER_FADE.elapsed] = fades ? 0 : -LONG_AGO;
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
