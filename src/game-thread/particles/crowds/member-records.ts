import type { HeapViews } from '../../../shared/heap-views.js';
import { REST_CLIP } from '../../../shared/skeletal/baked-clips.js';
import {
  CLIP_CODE,
  JUMP_TICKS,
  MEMBER,
  MEMBER_FADE,
  MEMBER_SHAPE,
  type MemberLayout,
  playbackOf,
} from '../../../shared/skeletal/crowd.js';
import type { Attribute } from '../effect/attributes.js';
import type { RenderedEmitter } from '../runtime/renderer.js';
import type { CrowdSettings } from './crowd-settings.js';
import { FAR_TIME, isShaped, type PrivateAttributes } from './member-kernel.js';
import { NO_SLOT } from './slot-pool.js';

/** Seconds after which any fade is over. */
const LONG_AFTER = 1e9;

/**
 * The records that the kernel wrote in this tick. It copies each particle's clip code from a column, so a new one
 * is written to both: to the record for this tick, and to the column for those that follow.
 */
export class MemberRecords {
  readonly layout: MemberLayout;
  /** The first record's index in the heap's words. */
  start = 0;
  /** The seconds of the system's last step. */
  step: number;
  private readonly heap: HeapViews;
  /** Each column's first index in the heap's words, or 0 if the emitter has none. */
  private readonly columns: Record<
    'clipCode' | 'fadingClipCode' | 'fadingOffset' | 'fadeTime' | 'clipStart' | 'clipStartError' | 'lastTime',
    number
  >;

  constructor(
    emitter: RenderedEmitter,
    own: PrivateAttributes,
    private readonly settings: CrowdSettings,
  ) {
    const stride = emitter.recordWords;
    const has = (attribute: Attribute) => emitter.column(attribute).stride === 1;
    const afterFade = MEMBER.stride + (has(own.fadeTime) ? MEMBER_FADE.stride : 0);
    const afterShape = afterFade + (isShaped(settings, has) ? MEMBER_SHAPE.stride : 0);
    const part = (start: number, end: number) => (end > start ? start : 0);
    this.layout = {
      stride,
      fade: part(MEMBER.stride, afterFade),
      shape: part(afterFade, afterShape),
      tint: part(afterShape, stride),
    };
    this.heap = emitter.link.heap;
    this.step = emitter.link.world.dt;
    const columnOf = (attribute: Attribute) => (has(attribute) ? emitter.column(attribute).offsets[0] : 0);
    this.columns = {
      clipCode: columnOf(own.clipCode),
      fadingClipCode: columnOf(own.fadingClipCode),
      fadingOffset: columnOf(own.fadingOffset),
      fadeTime: columnOf(own.fadeTime),
      clipStart: columnOf(own.clipStart),
      clipStartError: columnOf(own.clipStartError),
      lastTime: columnOf(own.lastTime),
    };
  }

  clipCodeAt(index: number): number {
    return this.heap.u32[this.columns.clipCode + index] & CLIP_CODE.mask;
  }

  /** The number of the clip that a particle is fading from, or else that of the rest pose. */
  fadingClipAt(index: number): number {
    const { fadeTime, fadingClipCode } = this.columns;
    const isFading = fadeTime > 0 && this.heap.f32[fadeTime + index] < this.settings.crossFade;
    return isFading ? this.heap.u32[fadingClipCode + index] & CLIP_CODE.clipMask : REST_CLIP;
  }

  /**
   * Gives a particle a clip code. If its new mesh `sharesClips` with the one that it was showing, a clip that stays
   * plays on, and another is faded to.
   */
  setClipCode(
    index: number,
    clipCode: number,
    duration: number,
    restart: boolean,
    wasShown: boolean,
    sharesClips: boolean,
  ): void {
    const { columns, layout } = this;
    const { u32, f32 } = this.heap;
    const old = this.clipCodeAt(index);
    const record = this.start + index * layout.stride;
    const time = f32[record + MEMBER.time];
    const loopSeconds = clipCode & CLIP_CODE.loops && columns.clipStartError ? duration : 0;
    const continues = wasShown && sharesClips;
    u32[record + MEMBER.clipCode] = u32[columns.clipCode + index] += clipCode - old;
    if (continues && playbackOf(old) === playbackOf(clipCode)) {
      const loops = wholeLoops(time, loopSeconds);
      if (loops === 0) return;
      this.moveStart(index, loops);
      if (layout.fade) f32[record + layout.fade + MEMBER_FADE.timeOffset] = f32[columns.fadingOffset + index] += loops;
      return;
    }
    if (columns.clipStart) {
      const start = this.startOf(index);
      this.moveStart(index, restart && wasShown ? time : wholeLoops(start + time, loopSeconds) - start);
    }
    if (!layout.fade) return;

    const fade = record + layout.fade;
    // Where the old clip would be now, had the animation time not jumped with the change.
    const step = f32[fade + MEMBER_FADE.step];
    const oldTime = step < 0 || step > JUMP_TICKS * this.step ? time - step + this.step : time;
    // Only two clips can show at once. Of those in a fade that is cut short, the stronger stays.
    const keepsOlder = continues && f32[fade + MEMBER_FADE.elapsed] < this.settings.crossFade / 2;
    const offset = oldTime + (keepsOlder ? f32[columns.fadingOffset + index] : 0) - f32[record + MEMBER.time];
    if (!keepsOlder) u32[columns.fadingClipCode + index] = u32[fade + MEMBER_FADE.clipCode] = old;
    f32[columns.fadingOffset + index] = f32[fade + MEMBER_FADE.timeOffset] = offset;
    f32[columns.fadeTime + index] = f32[fade + MEMBER_FADE.elapsed] = continues ? 0 : LONG_AFTER;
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

  private startOf(index: number): number {
    const { clipStart, clipStartError } = this.columns;
    return this.heap.f32[clipStart + index] + (clipStartError && this.heap.f32[clipStartError + index]);
  }

  /** Has a particle's time count from `seconds` later. */
  private moveStart(index: number, seconds: number): void {
    const { clipStart, clipStartError, lastTime } = this.columns;
    const { f32 } = this.heap;
    const start = this.startOf(index) + seconds;
    f32[clipStart + index] = start;
    if (clipStartError) f32[clipStartError + index] = start - f32[clipStart + index];
    if (lastTime) f32[lastTime + index] -= seconds;
    f32[this.start + index * this.layout.stride + MEMBER.time] -= seconds;
  }
}

/** The seconds to take out of a time that has gone far. */
function wholeLoops(time: number, duration: number): number {
  return duration > 0 && Math.abs(time) > FAR_TIME && Number.isFinite(time)
    ? Math.round(time / duration) * duration
    : 0;
}
