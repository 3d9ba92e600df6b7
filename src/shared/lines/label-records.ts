import { defineLayout } from '../layout.js';

/**
 * In words. `previous` and `current` are world positions in doubles, and `bend` is a `MOTION`'s in floats. `color` is
 * packed as a line's is. `length` UTF-16 units follow, one a word, and a word of padding if that is odd.
 */
export const LABEL = defineLayout({
  previous: 6,
  current: 6,
  bend: 4,
  color: 1,
  alpha: 1,
  size: 1,
  foreground: 1,
  hideOverlap: 1,
  length: 1,
});

export function labelWords(length: number): number {
  return LABEL.stride + length + (length & 1);
}

/** Lasting labels at a point, lasting ones that follow a component, and one-tick ones. None makes the others travel. */
export const LABEL_CHANNEL = { fixed: 0, following: 1, tick: 2 } as const;

export interface LabelsDescription {
  material: number;
}
