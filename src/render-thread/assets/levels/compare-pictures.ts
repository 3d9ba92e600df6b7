import { CHANNELS, PICTURE_SIZE } from './trial-pictures.js';

/** A pixel differs clearly once a channel is off by this share of its range. */
const CLEAR = 0.2;
/** The share of the covered pixels that may. */
const ALLOWED_SHARE = 0.04;
/** How far the sum of a channel may be off. Many copies far away blend into one colour, which would change by as much. */
const ALLOWED_BIAS = 0.06;

/**
 * The largest size, in pixels across, at which a level looks like its model. This finds what no distance between surfaces
 * tells: a head that shows through its helmet, a colour that has spread, or leaves that have all gone.
 */
export function largestAlikeSize(model: Float32Array, level: Float32Array): number {
  const sums = new Float64Array(CHANNELS);
  let covers: Float32Array = model.filter((_, at) => at % CHANNELS === CHANNELS - 1);
  let changes: Float32Array = level.map((value, at) => value - model[at]);
  for (let at = 0; at < changes.length; at++) sums[at % CHANNELS] += changes[at];
  const area = covers.reduce((sum, cover) => sum + cover, 0);
  if (sums.some((sum) => Math.abs(sum) > area * ALLOWED_BIAS)) return 0;
  let lastShare = 0;
  for (let size = PICTURE_SIZE / 2; size >= 2; size /= 2) {
    covers = halve(covers, size * 2, 1);
    changes = halve(changes, size * 2, CHANNELS);
    let [covered, differing] = [0, 0];
    for (let pixel = 0; pixel < covers.length; pixel++) {
      let change = 0;
      for (let at = pixel * CHANNELS; at < (pixel + 1) * CHANNELS; at++)
        change = Math.max(change, Math.abs(changes[at]));
      if (covers[pixel] > 0) covered++;
      if (change > CLEAR) differing++;
    }
    const share = differing / (covered || 1);
    if (share <= ALLOWED_SHARE)
      return lastShare ? size * 2 ** ((ALLOWED_SHARE - share) / (lastShare - share)) : Infinity;
    lastShare = share;
  }
  return 0;
}

/** Averages each square of four pixels. */
function halve(pixels: Float32Array, width: number, channels: number): Float32Array {
  const halved = new Float32Array(pixels.length / 4);
  for (let y = 0, at = 0; at < pixels.length; y++) {
    for (let x = 0; x < width; x++) {
      const to = (((y >> 1) * width) / 2 + (x >> 1)) * channels;
      for (let channel = 0; channel < channels; channel++) halved[to + channel] += pixels[at++] / 4;
    }
  }
  return halved;
}
