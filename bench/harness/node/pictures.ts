// Whether contenders show the same thing. Each has its own random numbers, so pixels cannot be compared one by one.
import { PNG } from 'pngjs';
import type { Picture, PictureTolerance } from '../case.js';

/** Pixels are first averaged into this many cells a side, so that soft and hard edges count alike. */
const CELLS = 160;
/** A cell with no channel above this shows the background, which is black in every case. */
const BLACK = 8;

export interface PictureSummary {
  /** The share of the picture that shows something. */
  coverage: number;
  /** The mean red, green and blue of that share, up to 255. */
  color: number[];
}

export function summarizePicture({ width, height, data }: Picture): PictureSummary {
  const side = Math.ceil(width / CELLS);
  const columns = Math.ceil(width / side);
  const cells = Array.from({ length: columns * Math.ceil(height / side) }, () => [0, 0, 0]);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const cell = cells[Math.floor(pixel / width / side) * columns + Math.floor((pixel % width) / side)];
    for (let channel = 0; channel < 3; channel++) cell[channel] += data[pixel * 4 + channel] / side ** 2;
  }
  const covered = cells.filter((cell) => Math.max(...cell) > BLACK);
  const meanOf = (channel: number) => covered.reduce((sum, cell) => sum + cell[channel] / covered.length, 0);
  return { coverage: covered.length / cells.length, color: [0, 1, 2].map(meanOf) };
}

export function looksAlike(a: PictureSummary, b: PictureSummary, tolerance: PictureTolerance): boolean {
  return (
    Math.abs(a.coverage - b.coverage) <= tolerance.coverage * Math.max(a.coverage, b.coverage) &&
    a.color.every((value, channel) => Math.abs(value - b.color[channel]) <= tolerance.color)
  );
}

export function encodePng({ width, height, data }: Picture): Buffer {
  const png = new PNG({ width, height });
  for (let at = 0; at < data.length; at++) png.data[at] = at % 4 === 3 ? 255 : data[at];
  return PNG.sync.write(png, { filterType: 1, deflateLevel: 3 });
}
