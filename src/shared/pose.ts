import { defineLayout } from './layout.js';

export const POSE = defineLayout({ position: 3, quaternion: 4, scale: 3 });

/** A pose at the last tick and at this one, so that one snapshot is enough to interpolate. In doubles. */
export const MOTION = defineLayout({ previous: POSE.stride, current: POSE.stride });
