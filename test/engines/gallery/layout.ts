/** Each has a square of the picture, in rows from the top left. */
export const FEATURES = [
  'sprites',
  'depth fade',
  'ribbons',
  'mesh particles',
  'crowd',
  'skeletal mesh',
  'textured mesh',
  'instances',
  'paint',
  'lines',
  'label',
  'panel',
  'capture',
  'shadow',
  'environment',
  'screen panel',
];
export const COLUMNS = 4;
export const CELL_PIXELS = 64;
export const PIXELS = COLUMNS * CELL_PIXELS;
/** From there, a square is one metre wide. */
export const EYE = { distance: 12, fov: (2 * Math.atan(COLUMNS / 2 / 12) * 180) / Math.PI, near: 1, far: 30 };
export const SUN = [1.5, 1, 3];
