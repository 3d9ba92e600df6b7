import { checkNumber, invalid, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';

/** Who plays a blend, and is told when its value changes. */
export interface BlendOwner {
  readonly model: Model;
  markChanged(jumped: boolean): void;
}

/**
 * Clips that are mixed by one number, with their cycles in step. Its mesh and that mesh's layers play it as a clip.
 *
 * @example
 * const move = player.createBlend({ Idle: 0, Walk: 1.1, Run: 2.9 });
 * player.play(move);
 * move.value = 2;
 */
export class ClipBlend {
  /** @internal The clip at or below `value`. */
  first!: ModelClip;
  /** @internal The one above it. */
  second!: ModelClip;
  /** @internal The weight of `second`, below 1. */
  share = 0;
  /** @internal Seconds in a cycle. */
  duration = 0;
  private readonly points: { clip: ModelClip; value: number }[];
  private present = 0;

  /** @internal */
  constructor(
    /** @internal */
    readonly owner: BlendOwner,
    clips: Readonly<Record<string, number>>,
  ) {
    if (typeof clips !== 'object' || !clips || Array.isArray(clips) || Object.keys(clips).length === 0) {
      throw invalid('the clips of a blend', 'names with a value each, such as { Walk: 1, Run: 3 }', clips);
    }
    const { model } = owner;
    this.points = Object.entries(clips)
      .map(([name, value]) => ({
        clip: model.clips[model.clipIndex(name)],
        value: checkNumber(`the value of clip ${show(name)}`, value),
      }))
      .sort((one, other) => one.value - other.value);
    const twin = this.points.find(({ value }, index) => value === this.points[index - 1]?.value);
    if (twin) {
      throw new TwinloopError(
        'INVALID_ARGUMENT',
        `two clips of a blend have the value ${twin.value}. Give each its own.`,
      );
    }
    this.weigh(this.points[0].value);
  }

  /** The two clips on either side of it are mixed. Beyond the ends, the end's clip plays. It starts at the lowest. */
  get value(): number {
    return this.present;
  }

  set value(value: number) {
    if (value === this.present) return;
    this.weigh(checkNumber('the value of a blend', value));
    this.owner.markChanged(false);
  }

  private weigh(value: number): void {
    const { points } = this;
    let index = 0;
    while (index < points.length - 1 && points[index + 1].value <= value) index++;
    const low = points[index];
    const high = points[Math.min(index + 1, points.length - 1)];
    this.present = value;
    this.first = low.clip;
    this.second = high.clip;
    this.share = high === low ? 0 : Math.max((value - low.value) / (high.value - low.value), 0);
    // A clip that is one pose has no cycle, and keeps to the other's.
    const from = low.clip.duration || high.clip.duration;
    this.duration = from + ((high.clip.duration || from) - from) * this.share;
  }
}
