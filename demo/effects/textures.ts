import { MathUtils } from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import { Texture } from 'twinloop/game';

const { clamp, smoothstep } = MathUtils;
const CELL_PIXELS = 64;
/** Cells along each side of a flipbook. */
const CELLS = 4;
export const FLIPBOOK = { columns: CELLS, rows: CELLS };
export const LAST_FRAME = CELLS * CELLS - 1;

/** Gets a point from -1 to 1 in its cell, and how far through the flipbook that is. */
type Painter = (x: number, y: number, progress: number) => [brightness: number, opacity: number];

function paint(name: string, cells: number, painter: Painter): Texture {
  const side = cells * CELL_PIXELS;
  const pixels = new Uint8ClampedArray(side * side * 4);
  const inCell = (pixel: number) => (((pixel % CELL_PIXELS) + 0.5) / CELL_PIXELS) * 2 - 1;
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      // Pixels start at the bottom, and frames at the top.
      const frame = (cells - 1 - Math.floor(row / CELL_PIXELS)) * cells + Math.floor(column / CELL_PIXELS);
      const [brightness, opacity] = painter(inCell(column), inCell(row), frame / (cells * cells));
      const first = (row * side + column) * 4;
      pixels.fill(brightness * 255, first, first + 3)[first + 3] = opacity * 255;
    }
  }
  return new Texture({ name, pixels, width: side, height: side, wrapS: 'clamp', wrapT: 'clamp' });
}

const perlin = new ImprovedNoise();

function clouds(x: number, y: number, z: number): number {
  return [1, 2, 4].reduce((sum, scale) => sum + perlin.noise(x * scale + 9, y * scale + 5, z * scale) / scale, 0);
}

/** A tongue of flame that tears apart. */
export const flameFlipbook = () =>
  paint('flame', CELLS, (x, y, progress) => {
    const swirl = clouds(x * 1.6, y * 1.1 - progress * 2.5, progress * 1.5);
    const across = (x + swirl * 0.3 * (y + 1)) * (1.45 + y * 0.7);
    const body = 1 - Math.hypot(across, y) + swirl * (0.3 + progress * 0.5) - progress * 0.3;
    return [1, smoothstep(body, 0.05, 0.55) * (1 - smoothstep(Math.hypot(x, y), 0.75, 1))];
  });

/** A billow, lit from above, that thins out. */
export const puffFlipbook = () =>
  paint('puff', CELLS, (x, y, progress) => {
    const density = (at: number) => 1 - Math.hypot(x, at) + 0.45 * clouds(x * 1.5, at * 1.5, progress * 1.4);
    const lit = clamp(0.78 + (density(y) - density(y + 0.2)) * 0.7, 0.4, 1);
    return [lit, smoothstep(density(y), 0.1, 0.7 + progress * 0.5) * (1 - smoothstep(Math.hypot(x, y), 0.75, 1))];
  });

export const ringTexture = () =>
  paint('ring', 1, (x, y) => {
    const band = (radius: number) => Math.exp(-(((Math.hypot(x, y) - radius) / 0.05) ** 2));
    return [1, band(0.85) + 0.45 * band(0.55)];
  });

/** A glint with four rays. */
export const starTexture = () =>
  paint('star', 1, (x, y) => {
    const radius = Math.hypot(x, y);
    return [1, Math.max(1 - radius, 0) ** 2 * (Math.exp(-Math.abs(x * y) * 70) + Math.exp(-radius * 5))];
  });

/** For ribbons and trails: a bright core along the middle, in a glow. */
export const beamTexture = () =>
  paint('beam', 1, (_, y) => [1, 0.65 * Math.exp(-y * y * 14) + 0.45 * (1 - Math.abs(y)) ** 2]);
