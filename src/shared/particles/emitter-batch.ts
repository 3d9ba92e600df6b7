import { defineLayout } from '../layout.js';
import { MOTION } from '../pose.js';

/** The channels of a batch of emitters. */
export const BATCH_CHANNEL = { records: 0, frames: 1 } as const;

/** Ahead of the records, in doubles: a box in the world round all of them. The padding fills a cache line. */
export const BATCH_HEADER = defineLayout({ min: 3, max: 3, padding: 2 });

/** One for each emitter of a batch, in doubles. Its records name it by its index. */
export const EMITTER_FRAME = defineLayout({ motion: MOTION.stride, shown: 1 });

export const EMITTER_INDEX_BITS = 14;

/** Origins lie on a grid this many metres wide. Its points are exact as floats, and no offset from one is large. */
export const ORIGIN_GRID = 256;
