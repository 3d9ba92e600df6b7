import { checkChoice, checkNumber, invalid, POSITIVE, withDefaults } from '../../shared/check.js';
import {
  ALPHA_BITS,
  CHANNEL_BITS,
  LINE_DEPTHS,
  type LineDepth,
  THICKNESS_STEPS,
} from '../../shared/lines/line-records.js';
import { type ColorLike, toRgba } from '../values/color.js';

export type BatchId = string | number;

export interface LineOptions {
  /** Its alpha makes the line translucent. */
  color?: ColorLike;
  /** In CSS pixels, at any distance. */
  thickness?: number;
  /** `'world'` lines are hidden by what is in front of them, and `'foreground'` ones are drawn over everything. */
  depth?: LineDepth;
  /** Simulated seconds, or `Infinity`. Without it a line lasts one tick. */
  lifetime?: number;
  /** A name to clear it by. */
  batch?: BatchId;
}

export const LINE_DEFAULTS = { color: '#ffffff', thickness: 2, depth: 'world' } as const;

const THICKNESS_RULE = { above: 0, max: 1024 };
const CHANNEL_MAX = 2 ** CHANNEL_BITS - 1;
const ALPHA_MAX = 2 ** ALPHA_BITS - 1;

/** The options of the latest call, checked and packed. Most calls repeat the last one's, and then only compare. */
export class LineStyle {
  colorWord = 0;
  strokeWord = 0;
  /** An index into `LINE_DEPTHS`. */
  layer = 0;
  lifetime: number | undefined;
  batch: BatchId | undefined;
  /** Whether the line has to be kept, to expire it or to clear it by its batch. */
  lasting = false;
  private options: LineOptions | undefined;
  /** As they were given, with no defaults. A colour object is not kept, because it may be changed in place. */
  private readonly given: Record<'color' | 'thickness' | 'depth', unknown> = { color: 0, thickness: 0, depth: 0 };
  private color: ColorLike | undefined;
  private thickness: number = LINE_DEFAULTS.thickness;
  private depth: LineDepth = LINE_DEFAULTS.depth;
  private alpha = 0;

  read(options: LineOptions): void {
    const { given } = this;
    const isSame =
      options === this.options &&
      options.color === given.color &&
      options.thickness === given.thickness &&
      options.depth === given.depth &&
      options.lifetime === this.lifetime &&
      options.batch === this.batch;
    if (!isSame) this.readChanges(options);
  }

  private readChanges(options: LineOptions): void {
    if (options !== this.options) this.checkNames(options);
    // Until all is read, so that a throw leaves nothing that the next call could match.
    this.options = undefined;
    const { color = LINE_DEFAULTS.color, thickness = LINE_DEFAULTS.thickness, depth = LINE_DEFAULTS.depth } = options;
    const { lifetime, batch } = options;
    if (color !== this.color || typeof color === 'object') this.readColor(color);
    if (thickness !== this.thickness) {
      this.thickness = checkNumber('thickness', thickness, THICKNESS_RULE);
      this.packStroke();
    }
    if (depth !== this.depth) {
      this.depth = checkChoice('depth', depth, LINE_DEPTHS);
      this.layer = LINE_DEPTHS.indexOf(depth);
    }
    if (lifetime !== this.lifetime || batch !== this.batch) this.readLife(lifetime, batch);
    this.given.color = typeof color === 'object' ? NaN : options.color;
    this.given.thickness = options.thickness;
    this.given.depth = options.depth;
    this.options = options;
  }

  private checkNames(options: LineOptions): void {
    let known = typeof options === 'object' && options !== null && !Array.isArray(options);
    for (const key in options) {
      known &&= key === 'color' || key === 'thickness' || key === 'depth' || key === 'lifetime' || key === 'batch';
    }
    // It allocates, so it is called only to word the error.
    if (!known) withDefaults('a line', options, LINE_DEFAULTS, ['lifetime', 'batch']);
  }

  private readColor(color: ColorLike): void {
    const isTuple = Array.isArray(color) && color.length <= 4;
    const channels = color as { r: number; g: number; b: number; a?: number } | null;
    const packed = isTuple
      ? this.packColor(color[0], color[1], color[2], color[3])
      : typeof channels === 'object' && channels && this.packColor(channels.r, channels.g, channels.b, channels.a);
    if (!packed) {
      const rgba = toRgba('color', color);
      this.packColor(rgba[0], rgba[1], rgba[2], rgba[3]);
    }
    this.color = color;
  }

  /** Packs valid channels with no allocation, and says whether they were. */
  private packColor(red: number, green: number, blue: number, alpha = 1): boolean {
    const valid = Number.isFinite(red + green + blue + alpha) && Math.min(red, green, blue, alpha, 1 - alpha) >= 0;
    if (!valid) return false;
    this.colorWord =
      packChannel(red) | (packChannel(green) << CHANNEL_BITS) | (packChannel(blue) << (2 * CHANNEL_BITS));
    this.alpha = (alpha * ALPHA_MAX + 0.5) | 0;
    this.packStroke();
    return true;
  }

  private packStroke(): void {
    this.strokeWord = (Math.ceil(this.thickness * THICKNESS_STEPS) << ALPHA_BITS) | this.alpha;
  }

  private readLife(lifetime: number | undefined, batch: BatchId | undefined): void {
    if (lifetime !== undefined && lifetime !== Infinity) checkNumber('lifetime', lifetime, POSITIVE);
    this.batch = checkBatch(batch);
    this.lifetime = lifetime;
    this.lasting = lifetime !== undefined || batch !== undefined;
  }
}

export function checkBatch(batch: BatchId | undefined): BatchId | undefined {
  if (batch === undefined || typeof batch === 'string' || Number.isFinite(batch)) return batch;
  throw invalid('batch', 'a string or a finite number', batch);
}

function packChannel(linear: number): number {
  return (Math.sqrt(Math.min(linear, 1)) * CHANNEL_MAX + 0.5) | 0;
}
