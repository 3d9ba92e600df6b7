import { defineLayout, roundUp } from '../layout.js';
import { MOTION, POSE } from '../pose.js';
import type { BatchDescription } from './mesh-records.js';

export interface InstanceBatchDescription extends BatchDescription {
  capacity: number;
}

/** Instances are uploaded and culled in pages of this many ids. */
export const PAGE_BITS = 8;
export const PAGE_SIZE = 2 ** PAGE_BITS;

/**
 * Each instance keeps its last three samples, each in a column of its own. A write replaces the oldest, so only one
 * pose travels for a move, and yet every snapshot has all that interpolation needs. Two would not do for samples from
 * a network, where the next arrives while the way to the last is still being shown.
 */
export const SAMPLE_COUNT = 3;

/** In words. `due` is when the instance is shown there, in ticks. The quaternion is four signed 16-bit numbers. */
export const SAMPLE = defineLayout({ position: 3, due: 1, quaternion: 2 });

/** What 1 is in a packed quaternion. It leaves room for one that is a little too long. */
export const QUATERNION_UNIT = 32_000;

/** In floats. */
export const LOOK = defineLayout({ scale: 3, shown: 1, color: 4 });

/** The words in a record of each column. A column's index is its channel's. */
export const COLUMN_STRIDES = [SAMPLE.stride, SAMPLE.stride, SAMPLE.stride, LOOK.stride] as const;
export const LOOK_COLUMN = SAMPLE_COUNT;
export const STATE_CHANNEL = LOOK_COLUMN + 1;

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

export function countPages(instances: number): number {
  return Math.ceil(instances / PAGE_SIZE);
}

/** A column's records are followed by a double for each page, the version in which it last changed. */
export function versionsOffset(capacity: number, stride: number): number {
  return roundUp(capacity * stride * 4, 8);
}

/** A column as the thread that reads it has it. */
export interface ColumnView {
  readonly floats: Float32Array;
  readonly shorts: Int16Array;
}

/** Writes the `POSE` that instance `id` shows at `now`. The vertex shader does the same. */
export function readInstancePose(
  columns: readonly ColumnView[],
  id: number,
  now: number,
  span: number,
  pose: Float64Array,
): void {
  const at = id * SAMPLE.stride;
  let from = -1;
  let to = -1;
  let start = -Infinity;
  let end = Infinity;
  for (let sample = 0; sample < SAMPLE_COUNT; sample++) {
    const due = columns[sample].floats[at + SAMPLE.due];
    if (due <= now && due > start) {
      from = sample;
      start = due;
    } else if (due > now && due < end) {
      to = sample;
      end = due;
    }
  }
  const blend = from < 0 || to < 0 ? 0 : Math.max(1 - (end - now) / Math.min(end - start, span), 0);
  const first = columns[from < 0 ? to : from];
  const second = columns[to < 0 ? from : to];
  const looks = columns[LOOK_COLUMN].floats;
  for (let axis = 0; axis < 3; axis++) {
    const origin = first.floats[at + SAMPLE.position + axis];
    pose[POSE.position + axis] = origin + (second.floats[at + SAMPLE.position + axis] - origin) * blend;
    pose[POSE.scale + axis] = looks[id * LOOK.stride + LOOK.scale + axis];
  }
  const turn = (at + SAMPLE.quaternion) * 2;
  let alignment = 0;
  for (let part = turn; part < turn + 4; part++) alignment += first.shorts[part] * second.shorts[part];
  const weight = alignment < 0 ? -blend : blend;
  let lengthSquared = 0;
  for (let part = 0; part < 4; part++) {
    const value = first.shorts[turn + part] * (1 - blend) + second.shorts[turn + part] * weight;
    pose[POSE.quaternion + part] = value;
    lengthSquared += value * value;
  }
  const inverseLength = 1 / Math.sqrt(lengthSquared);
  for (let part = 0; part < 4; part++) pose[POSE.quaternion + part] *= inverseLength;
}
