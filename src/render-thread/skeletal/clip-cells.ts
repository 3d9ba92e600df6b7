import { defineLayout } from '../../shared/layout.js';

/**
 * Frames lie at a clip's keys, so they are not evenly spaced. A clip is therefore cut into even cells, so short that a
 * time in one lies in one of two gaps between frames: an early one, from `start` to `middle`, or a late one, up to `end`.
 */
export const CELL = defineLayout({
  /** The early gap's first frame times `GAP_STEPS`, plus how many frames later the late gap starts. */
  frames: 1,
  start: 1,
  middle: 1,
  end: 1,
});

export const GAP_STEPS = 16;

/** Enough for the closest frames that a bake makes, but for step keys. Those can be wrong for less than a cell. */
const MOST_CELLS_A_FRAME = 8;
/** A cell overlaps its neighbours by this share of its time, because a GPU rounds when it chooses one. */
const OVERLAP = 1e-6;

export interface ClipCells {
  cellsPerSecond: number;
  /** `CELL` records, the last one first, so that they count back from the clip's first frame in the texture. */
  f32: Float32Array;
}

/** `times` rise from 0, and there are at least two. A step key's appears twice. */
export function createCells(times: ArrayLike<number>): ClipCells {
  const lastGap = times.length - 2;
  const duration = times[lastGap + 1];
  let shortest = Infinity;
  for (let gap = 0; gap <= lastGap; gap++) shortest = Math.min(shortest, times[gap + 1] - times[gap] || Infinity);
  const most = (MOST_CELLS_A_FRAME * times.length) / duration;
  const cellsPerSecond = duration > 0 ? Math.fround(Math.min(1.05 / shortest, most)) : 0;
  const count = Math.floor(duration * cellsPerSecond) + 2;
  const f32 = new Float32Array(count * CELL.stride);
  for (let cell = 0, early = 0, late = 0; cell < count; cell++) {
    while (early < lastGap && times[early + 1] * cellsPerSecond < cell * (1 - OVERLAP)) early++;
    while (late < lastGap && times[late + 1] * cellsPerSecond <= (cell + 1) * (1 + OVERLAP)) late++;
    const first = Math.max(early, late - GAP_STEPS + 1);
    const at = (count - 1 - cell) * CELL.stride;
    f32[at + CELL.frames] = first * GAP_STEPS + late - first;
    f32[at + CELL.start] = times[first];
    f32[at + CELL.middle] = times[late];
    f32[at + CELL.end] = times[late + 1];
  }
  return { cellsPerSecond, f32 };
}

/** The frame that starts the gap in which a time of the clip lies. The crowd's shader does the same. */
export function frameAt({ cellsPerSecond, f32 }: ClipCells, seconds: number): number {
  const at = f32.length - (Math.floor(seconds * cellsPerSecond) + 1) * CELL.stride;
  const frames = f32[at + CELL.frames];
  return Math.floor(frames / GAP_STEPS) + (seconds >= f32[at + CELL.middle] ? frames % GAP_STEPS : 0);
}
