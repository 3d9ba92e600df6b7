import { defineLayout } from './layout.js';
import { MOTION } from './pose.js';

export const CAMERA_PROXY = 'camera';

/** In doubles. `extent` is the field of view in degrees, or for an orthographic camera the height in metres. */
export const CAMERA_RECORD = defineLayout({
  motion: MOTION.stride,
  orthographic: 1,
  previousExtent: 1,
  extent: 1,
  near: 1,
  far: 1,
});
