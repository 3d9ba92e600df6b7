import { defineLayout } from '../layout.js';

export const LINE_BATCH_PROXY = 'lineBatch';

export const LINE_DEPTHS = ['world', 'foreground'] as const;
export type LineDepth = (typeof LINE_DEPTHS)[number];

/**
 * Two texels. `from` and `to` are floats relative to an origin. `color` holds the square roots of linear red, green
 * and blue, which spends its bits much as sRGB does for a fraction of the work. `stroke` holds alpha in its low bits
 * and thickness above them. A record of zeros draws nothing.
 */
export const LINE = defineLayout({ from: 3, color: 1, to: 3, stroke: 1 });

/** One texel, whose last word is spare. A batch of one-tick lines starts with one, and they all share it. */
export const ORIGIN = defineLayout({ position: 3, spare: 1 });

/** Lasting lines may lie anywhere and must not be sent again when the camera leaves, so each has its own origin. */
export const LASTING_LINE = defineLayout({ origin: ORIGIN.stride, line: LINE.stride });

export const CHANNEL_BITS = 10;
export const ALPHA_BITS = 8;
/** Thickness is counted in this many steps a pixel. */
export const THICKNESS_STEPS = 256;

/** The one command of a lasting batch: this header, then the records of the slots from `first` on. */
export const WRITE_LINES = defineLayout({ first: 1, slotsInUse: 1 });

export interface LineBatchDescription {
  depth: LineDepth;
  material: number;
  /** How many lasting lines it has room for. A batch of one-tick lines has none, and grows with its snapshots. */
  slots?: number;
}
