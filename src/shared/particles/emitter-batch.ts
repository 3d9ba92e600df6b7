import { defineLayout } from '../layout.js';
import type { Blend } from '../materials/shader-map.js';
import { MOTION } from '../pose.js';

/** The channels of a batch of emitters. */
export const BATCH_CHANNEL = { records: 0, frames: 1 } as const;

/**
 * One for each emitter of a batch, in words: the words of the records that are its own, a box in its frame round
 * them, by its centre and half its sides, and their largest size. The box holds the last tick's too, since a frame shows
 * a moment between the two.
 * They follow the batch's records, and a last word says how many there are.
 */
export const EMITTER_SPAN = defineLayout({ start: 1, end: 1, center: 3, extent: 3, size: 1 });

/** One for each emitter of a batch, in doubles. Its records name it by its index. */
export const EMITTER_FRAME = defineLayout({ motion: MOTION.stride, shown: 1 });

/**
 * How every batch's records begin, in words. Packing them tighter costs more in the kernel than the upload saves.
 * The emitter's index takes the place of the size's lowest bits. The colour and the displacement are coarse
 * floats, and the displacement's last word has 16 bits to spare in its low half.
 */
export const POINT = defineLayout({ position: 3, sizeAndEmitter: 1, color: 2, displacement: 2 });

export const EMITTER_INDEX_MASK = 2 ** 14 - 1;

/** How a flat particle is shaded. The material and the texture are ids. */
export interface SurfaceDescription {
  material: number;
  texture: number | undefined;
  /** The share of the way to the edge that fades. None for no cut at all. */
  softness: number | undefined;
  blend: Blend;
  order: number;
}

/** Origins lie on a grid this many metres wide. Its points are exact as floats, and no offset from one is large. */
export const ORIGIN_GRID = 256;

/** What a system's scale multiplies the size of its particles by. Flattening it along an axis or two keeps that. */
export function sizeFactorOf(scale: { x: number; y: number; z: number }): number {
  const x = Math.abs(scale.x);
  const y = Math.abs(scale.y);
  const z = Math.abs(scale.z);
  const median = Math.max(Math.min(x, y), Math.min(Math.max(x, y), z));
  return Math.max(Math.cbrt(x * y * z), median, Math.min(Math.max(x, y, z), 1));
}
