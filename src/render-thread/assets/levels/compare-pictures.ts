import { CHANNELS, PICTURE_SIZE } from './trial-pictures.js';

/** A pixel differs clearly once a channel is off by this share of its range. */
const CLEAR = 0.18;
/** Where a pixel has four samples, one of them is not enough. */
const CLEAR_OF_FOUR = 0.26;
/** The share of the covered pixels that may. */
const ALLOWED_SHARE = 0.035;
/** How far the sum of a channel may be off. Many copies far away blend into one colour, which would change by as much. */
const ALLOWED_BIAS = 0.05;

export interface Likeness {
  /** The largest size, in pixels across, at which the level looks like its model. */
  size: number;
  /** How many more pixels it covers, as a share of the model's. */
  growth: number;
}

/**
 * Compares the `TrialPictures` of a level with its model's. That finds what no distance between surfaces tells: a head
 * that shows through its helmet, a colour that has spread, or leaves that have all gone. It overwrites `level`.
 */
export function comparePictures(model: Float32Array, level: Float32Array): Likeness {
  const sums = new Float64Array(CHANNELS);
  let covers: Float32Array = new Float32Array(model.length / CHANNELS);
  let changes = level;
  let area = 0;
  for (let pixel = 0, at = 0; pixel < covers.length; pixel++) {
    for (let channel = 0; channel < CHANNELS; channel++, at++) {
      changes[at] -= model[at];
      sums[channel] += changes[at];
    }
    covers[pixel] = model[at - 1];
    area += covers[pixel];
  }
  const growth = sums[CHANNELS - 1] / (area || 1);
  if (sums.some((sum) => Math.abs(sum) > area * ALLOWED_BIAS)) return { size: 0, growth };
  // With one sample to a pixel nothing is smoothed, as in a picture that is far larger.
  let last = { size: PICTURE_SIZE * 2, share: differingShare(covers, changes, CLEAR) };
  if (last.share <= ALLOWED_SHARE) return { size: Infinity, growth };
  for (let size = PICTURE_SIZE / 2; size >= 2; size /= 2) {
    covers = halve(covers, size * 2, 1);
    changes = halve(changes, size * 2, CHANNELS);
    const share = differingShare(covers, changes, size === PICTURE_SIZE / 2 ? CLEAR_OF_FOUR : CLEAR);
    const toLast = (ALLOWED_SHARE - share) / (last.share - share);
    if (share <= ALLOWED_SHARE) return { size: size * (last.size / size) ** toLast, growth };
    last = { size, share };
  }
  return { size: 0, growth };
}

function differingShare(covers: Float32Array, changes: Float32Array, clear: number): number {
  let covered = 0;
  let differing = 0;
  for (let pixel = 0; pixel < covers.length; pixel++) {
    let change = 0;
    for (let at = pixel * CHANNELS; at < (pixel + 1) * CHANNELS; at++) change = Math.max(change, Math.abs(changes[at]));
    if (covers[pixel] > 0) covered++;
    if (change > clear) differing++;
  }
  return differing / (covered || 1);
}

/** Averages each square of four pixels. */
function halve(pixels: Float32Array, width: number, channels: number): Float32Array {
  const halved = new Float32Array(pixels.length / 4);
  for (let y = 0, at = 0; at < pixels.length; y++) {
    for (let x = 0; x < width; x++) {
      const to = ((y >> 1) * (width >> 1) + (x >> 1)) * channels;
      for (let channel = 0; channel < channels; channel++) halved[to + channel] += pixels[at++] / 4;
    }
  }
  return halved;
}
