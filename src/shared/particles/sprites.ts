import { defineLayout } from '../layout.js';
import { POINT, type SurfaceDescription } from './emitter-batch.js';

export const SPRITES_PROXY = 'sprites';
/** For sprites that cover what is behind them, move with their system, or are no plain billboards. It loads on first use. */
export const ORDERED_SPRITES_PROXY = 'ordered-sprites';

/** In words. The turn is in the point's spare bits. A record stops after `point`, after `id` or at the end, whichever holds all that its emitter uses. */
export const SPRITE = defineLayout({ point: POINT.stride, frame: 1, id: 1, dynamic: 2 });

export const SPRITE_FACINGS = ['camera', 'velocity', 'axis', 'plane'] as const;

export interface SpritesDescription extends SurfaceDescription {
  recordWords: number;
  facing: (typeof SPRITE_FACINGS)[number];
  axis: number[];
  /** How many ticks' worth of motion a sprite is drawn out by. */
  stretchTicks: number;
  columns: number;
  rows: number;
  blendFrames: boolean;
  sort: boolean;
  depthFade: number;
  /** Whether they face the camera, with no flipbook and no fade, which takes a shorter shader. */
  isBillboard: boolean;
  /** Whether their material is known to need nothing that varies across a sprite, so that a point can stand for one. */
  isFlat: boolean;
}
