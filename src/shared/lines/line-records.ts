import { defineLayout } from '../layout.js';

export const LINE_DEPTHS = ['world', 'foreground'] as const;
export type LineDepth = (typeof LINE_DEPTHS)[number];

/**
 * What the elements of a batch are. A `line` has two points. A `joined` line has a third, the start of the line before
 * it, so that it can leave out what that one covers. `solid` and `blended` are triangles, and only the first write depth.
 */
export const KIND = { line: 0, joined: 1, solid: 2, blended: 3 } as const;
export type Kind = (typeof KIND)[keyof typeof KIND];

/** The words of an element, by kind: floats relative to its style's origin, padded to whole texels of two words. */
export const ELEMENT_WORDS = [6, 10, 10, 10] as const;

/** The last word of a `joined` line: the size of the closed path that it starts, or 0. */
export const LOOP_SIZE = 9;

/**
 * One-tick elements share a style from the element `first` up to the next style, so that a line is only its two ends.
 * A lasting element follows a style of its own, so that it can come and go alone. A style of zeros draws nothing.
 *
 * `color` holds the square roots of linear red, green and blue, which spends its bits much as sRGB does for a fraction
 * of the work. `period` is the length of a dash and its gap, or 0.
 */
export const STYLE = defineLayout({ origin: 3, first: 1, color: 1, stroke: 1, thickness: 1, period: 1 });

/** The bits of `stroke`. `duty` is the dash's share of the period, and `phase` is where in it the line starts. */
export const STROKE = defineLayout({ alpha: 8, worldUnits: 1, duty: 8, phase: 13 });
export const CHANNEL_BITS = 10;
export const CHANNEL_MAX = 1023;
export const BYTE_MAX = 255;
export const PHASE_STEPS = 8192;

/** The channels of a batch of one-tick elements. */
export const TICK_CHANNEL = { elements: 0, styles: 1 } as const;

/** The one command of a lasting batch: this header, then the records of the slots from `first` on. */
export const WRITE_LINES = defineLayout({ first: 1, slotsInUse: 1 });

export interface LineBatchDescription {
  kind: Kind;
  depth: LineDepth;
  material: number;
  /** How many lasting elements it has room for. A batch of one-tick elements has none, and grows with its snapshots. */
  slots?: number;
}
