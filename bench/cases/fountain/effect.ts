// The effect that the particle cases share. Each library's version of it is beside this file.
import { DT, type Picture } from '../../harness/case.js';
import type { Triple } from '../../peers/view.js';

export const FOUNTAIN = {
  life: [1, 2],
  radius: 0.2,
  angle: 0.5,
  speed: [4, 8],
  size: 0.05,
  gravity: -9.8,
  drag: 0.5,
  /** From opaque yellow to clear red. Peers mix in sRGB, so theirs ends short of red to pass through the same colours. */
  colors: [
    [1, 0.82, 0.3],
    [1, 0.42, 0.1],
  ],
  endScale: 0.2,
  noise: { strength: 5, frequency: 0.5 },
} as const;

export const MEAN_LIFE = (FOUNTAIN.life[0] + FOUNTAIN.life[1]) / 2;
/** Frames until births and deaths are level. */
export const LEAD_IN = Math.ceil(FOUNTAIN.life[1] / DT) + 1;
/** Peers get there in a few long steps, because at a million particles each takes them up to a second. */
export const PRE_ROLL = { step: 0.05, steps: 42 };

/** The side of `createSpark`'s image, in texels. */
export const SPARK_SIDE = 16;

/** RGBA bytes of the soft white disc that our sprites are by default. The peers need a texture for it. */
export function createSpark(): Uint8Array {
  const bytes = new Uint8Array(SPARK_SIDE ** 2 * 4).fill(255);
  const offset = (texel: number) => ((texel + 0.5) / SPARK_SIDE) * 2 - 1;
  for (let at = 0; at < SPARK_SIDE ** 2; at++) {
    const distance = Math.min(Math.hypot(offset(at % SPARK_SIDE), offset(Math.floor(at / SPARK_SIDE))), 1);
    bytes[at * 4 + 3] = Math.round(255 * (1 - distance * distance * (3 - 2 * distance)));
  }
  return bytes;
}

export interface Variant {
  /** In metres, at birth. */
  spriteSize?: number;
  /** Starts with no particle, and not in the steady state. */
  cold?: boolean;
  /** Splits the particles among systems of this many, on a grid. */
  perSystem?: number;
  noise?: boolean;
  /** Ours simulates on the GPU. */
  gpu?: boolean;
  /** Alpha-blended, far to near, where it is otherwise additive. */
  sorted?: boolean;
}

/**
 * How `size` live particles are split among systems. Unless the variant decides it, they all stand at the origin and
 * hold up to `fastest` each, the number that suits the library best.
 */
export function planSystems(size: number, { perSystem }: Variant, fastest = Infinity) {
  const count = Math.ceil(size / Math.min(perSystem ?? fastest, size));
  const side = Math.ceil(Math.sqrt(count));
  const spread = (cell: number) => (perSystem ? ((cell + 0.5) / side - 0.5) * 6 : 0);
  const live = size / count;
  return {
    live,
    rate: live / MEAN_LIFE,
    capacity: Math.ceil(live * 1.1) + 16,
    positions: Array.from({ length: count }, (_, at): Triple => [spread(at % side), 0, spread(Math.floor(at / side))]),
  };
}

/** Each library has its own cone, drag and noise, so the faint spray round the fountain reaches more or less far. */
export const FOUNTAIN_PICTURE = { checkPicture: showsSparks, pictureTolerance: { coverage: 0.3, color: 25 } };

/** Whether there are sparks on a dark ground: a hundredth of the pixels lit with no less red than blue. */
export function showsSparks({ width, height, data }: Picture): boolean {
  let sparks = 0;
  for (let at = 0; at < data.length; at += 4) if (data[at] > 20 && data[at] >= data[at + 2]) sparks++;
  return sparks >= 0.01 * width * height && data[0] <= 20;
}
