import { DISPLACEMENT } from '../../shared/packing.js';
import type { MemberLayout } from '../../shared/skeletal/crowd.js';

/** The records of a whole crowd, where they lie in the heap. */
export interface MemberRange extends Pick<MemberLayout, 'stride' | 'shape'> {
  /** In words. */
  first: number;
  count: number;
}

export const EXPONENT_SHIFT = 3 * DISPLACEMENT.mantissaBits;
/** By the exponent of a packed displacement, a length that it cannot pass. */
export const LONGEST_MOVES = Float64Array.from(
  { length: 2 ** DISPLACEMENT.exponentBits },
  (_, exponent) => Math.sqrt(3) * 2 ** (exponent + DISPLACEMENT.leastExponent + 1),
);
