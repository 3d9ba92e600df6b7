import { checkNumber, invalid, POSITIVE } from '../../shared/check.js';
import { BYTE_MAX, CHANNEL_BITS, CHANNEL_MAX, type LineDepth } from '../../shared/lines/line-records.js';
import { type ColorLike, toRgba } from '../values/color.js';

export type BatchId = string | number;

/** What lines, solids and labels all have. */
export interface CommonOptions {
  /** Its alpha makes the thing translucent. */
  color?: ColorLike;
  /** `'world'` is hidden by what is in front of it, and `'foreground'` is drawn over everything. */
  depth?: LineDepth;
  /** Simulated seconds, or `Infinity`. Without it the thing lasts one tick. */
  lifetime?: number;
  /** A name to clear it by. */
  batch?: BatchId;
}

/** How long something stays. */
export interface Timed {
  /** In seconds. With none it lasts one tick. */
  lifetime: number | undefined;
  batch: BatchId | undefined;
}

export function ticksOf({ lifetime = 0 }: Timed, dt: number): number {
  return Math.max(1, Math.round(lifetime / dt));
}

/** What is drawn between ticks joins what is on screen, which a snapshot could only replace, so it is kept too. */
export function isLasting({ lifetime, batch }: Timed, midTick: boolean): boolean {
  return lifetime !== undefined || batch !== undefined || !midTick;
}

export function checkBatch(batch: BatchId | undefined): BatchId | undefined {
  if (batch === undefined || typeof batch === 'string' || Number.isFinite(batch)) return batch;
  throw invalid('batch', 'a string or a finite number', batch);
}

export function checkLifetime(lifetime: number | undefined): number | undefined {
  return lifetime === undefined || lifetime === Infinity ? lifetime : checkNumber('lifetime', lifetime, POSITIVE);
}

/** A colour as records hold it. Reading one allocates nothing. */
export class PackedColor {
  word = 0;
  alpha = 0;

  read(color: ColorLike): void {
    const channels = color as { r: number; g: number; b: number; a?: number } | null;
    const packed = Array.isArray(color)
      ? color.length <= 4 && this.set(color[0], color[1], color[2], color[3])
      : typeof channels === 'object' && channels && this.set(channels.r, channels.g, channels.b, channels.a);
    if (packed) return;
    const rgba = toRgba('color', color);
    this.set(rgba[0], rgba[1], rgba[2], rgba[3]);
  }

  /** Packs linear channels if they are valid, and says whether they were. */
  set(red: number, green: number, blue: number, alpha = 1): boolean {
    const valid = Number.isFinite(red + green + blue + alpha) && Math.min(red, green, blue, alpha, 1 - alpha) >= 0;
    if (!valid) return false;
    this.word = packChannel(red) | (packChannel(green) << CHANNEL_BITS) | (packChannel(blue) << (2 * CHANNEL_BITS));
    this.alpha = (alpha * BYTE_MAX + 0.5) | 0;
    return true;
  }
}

function packChannel(linear: number): number {
  return (Math.sqrt(Math.min(linear, 1)) * CHANNEL_MAX + 0.5) | 0;
}
