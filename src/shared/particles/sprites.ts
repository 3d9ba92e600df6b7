import { defineLayout } from '../layout.js';
import { COLOR, SIZE } from './packing.js';

export const SPRITES_PROXY = 'sprites';

/** In words. A record stops after `look`, after `id` or at the end, whichever holds all that its emitter uses. */
export const SPRITE = defineLayout({
  position: 3,
  displacement: 1,
  color: 1,
  look: 1,
  turnAndFrame: 1,
  id: 1,
  dynamic: 2,
});

/** The first bit of each field of `look`. The size starts at bit 0. */
export const LOOK = {
  colorExponent: SIZE.mantissaBits + SIZE.exponentBits,
  emitter: SIZE.mantissaBits + SIZE.exponentBits + COLOR.exponentBits,
} as const;

export const SPRITE_FACINGS = ['camera', 'velocity', 'axis', 'plane'] as const;

export interface SpritesDescription {
  material: number;
  texture: number | undefined;
  recordWords: number;
  facing: (typeof SPRITE_FACINGS)[number];
  axis: number[];
  /** How many ticks' worth of motion a sprite is drawn out by. */
  stretchTicks: number;
  columns: number;
  rows: number;
  blendFrames: boolean;
  /** The share of the radius over which a disc fades. None for a whole square. */
  softness: number | undefined;
  sort: boolean;
  order: number;
}
