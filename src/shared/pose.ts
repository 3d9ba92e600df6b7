import { defineLayout } from './layout.js';

export const POSE = defineLayout({ position: 3, quaternion: 4, scale: 3 });

/**
 * A world pose at the last tick and at this one, so that one snapshot is enough to interpolate. In doubles.
 * `bend` is how far the path's middle lies from the straight line, as it does under a parent that turns.
 */
export const MOTION = defineLayout({ previous: POSE.stride, current: POSE.stride, bend: 3 });
