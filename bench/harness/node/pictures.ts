// Whether contenders show the same thing. Each has its own random numbers, so pixels cannot be compared one by one.
import { PNG } from 'pngjs';
import type { Picture } from '../case.js';

/** A pixel with no channel above this shows the background, which is black in every case. */
const BLACK = 8;
/** By what share of the greater of the two, coverage may differ. */
const COVERAGE_TOLERANCE = 0.1;
/** By how much of 255, a channel of the mean colour may differ. */
const COLOR_TOLERANCE = 12;

export interface PictureSummary {
  /** The share of the pixels that show something. */
  coverage: number;
  /** The mean red, green and blue of those pixels, up to 255. */
  color: number[];
}

export function summarizePicture({ width, height, data }: Picture): PictureSummary {
  const sums = [0, 0, 0];
  let covered = 0;
  for (let at = 0; at < data.length; at += 4) {
    if (Math.max(data[at], data[at + 1], data[at + 2]) <= BLACK) continue;
    covered++;
    for (let channel = 0; channel < 3; channel++) sums[channel] += data[at + channel];
  }
  return { coverage: covered / (width * height), color: sums.map((sum) => sum / Math.max(covered, 1)) };
}

export function looksAlike(a: PictureSummary, b: PictureSummary): boolean {
  return (
    Math.abs(a.coverage - b.coverage) <= COVERAGE_TOLERANCE * Math.max(a.coverage, b.coverage) &&
    a.color.every((value, channel) => Math.abs(value - b.color[channel]) <= COLOR_TOLERANCE)
  );
}

export function encodePng({ width, height, data }: Picture): Buffer {
  const png = new PNG({ width, height });
  for (let at = 0; at < data.length; at++) png.data[at] = at % 4 === 3 ? 255 : data[at];
  return PNG.sync.write(png, { filterType: 1, deflateLevel: 3 });
}
