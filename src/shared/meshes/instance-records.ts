import { defineLayout, roundUp } from '../layout.js';
import { MOTION } from '../pose.js';
import type { BatchDescription } from './mesh-records.js';

export interface InstanceBatchDescription extends BatchDescription {
  capacity: number;
  seed: number;
}

/** Records are copied and uploaded, and instances culled, in pages of this many. */
export const PAGE_BITS = 8;
export const PAGE_SIZE = 2 ** PAGE_BITS;

/**
 * A track, of positions or of quaternions, keeps each instance's last three samples, each in a column that is laid out
 * as the user's array is. A write is one copy into a column that is no longer needed, so only the new pose travels, and
 * yet every snapshot has all that interpolation needs. Two samples would not do for a network, where the next arrives
 * while the way to the last is still being shown.
 */
export const SAMPLE_COUNT = 3;

/** A track's columns, which are also its channels. */
export const TRACK = defineLayout({ samples: SAMPLE_COUNT, schedules: 1 });
export const COLUMN = defineLayout({ positions: TRACK.stride, quaternions: TRACK.stride, scalesAndColors: 1 });
export const STATE_CHANNEL = COLUMN.stride;

/**
 * In floats: when each sample is due, in ticks, and which is the newest. A track has one for each instance, then one for
 * each page. A page's stands for all its instances, unless its `newest` is `MIXED`.
 */
export const SCHEDULE = defineLayout({ dues: SAMPLE_COUNT, newest: 1 });
export const MIXED = -1;

/** In floats. */
export const SCALE_AND_COLOR = defineLayout({ scale: 3, shown: 1, color: 4 });

/** In doubles. Times are in ticks, and all but `epoch` count from it. */
export const INSTANCE_STATE = defineLayout({
  motion: MOTION.stride,
  shown: 1,
  /** One more than the greatest id in use. */
  extent: 1,
  epoch: 1,
  /** The longest that the way to a sample may take, so that one that follows a rest starts when it arrives. */
  span: 1,
  lastDue: 1,
  /** The earliest time to show. A paused world shows its writes at once. */
  floor: 1,
});

/** A column's floats are followed by a double for each page: the version in which it last changed. */
export interface ColumnShape {
  /** The floats in a record. */
  readonly stride: number;
  /** The floats in all records. They fill whole texels. */
  readonly length: number;
  readonly pages: number;
}

export function countPages(records: number): number {
  return Math.ceil(records / PAGE_SIZE);
}

/** In the order of `COLUMN`. */
export function shapeColumns(capacity: number): ColumnShape[] {
  const shape = (stride: number, records = capacity) => ({
    stride,
    length: roundUp(records * stride, 4),
    pages: countPages(records),
  });
  const track = (width: number) => [
    ...Array.from({ length: SAMPLE_COUNT }, () => shape(width)),
    shape(SCHEDULE.stride, capacity + countPages(capacity)),
  ];
  return [...track(3), ...track(4), shape(SCALE_AND_COLOR.stride)];
}
