import { defineLayout } from './layout.js';
import { MOTION } from './pose.js';

export const CAMERA_PROXY = 'camera';

/** In doubles. */
export const CAMERA_RECORD = defineLayout({ motion: MOTION.stride, fov: 1, near: 1, far: 1 });
