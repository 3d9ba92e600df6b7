import { Quaternion } from 'three';
import type { ClipChannel, ModelClip } from '../assets/clip.js';

/** three's slerp on flat arrays. Its typings ask for plain ones, but it takes any. */
const slerpFlat = Quaternion.slerpFlat as unknown as (
  target: Float64Array,
  offset: number,
  from: ArrayLike<number>,
  fromOffset: number,
  to: ArrayLike<number>,
  toOffset: number,
  share: number,
) => void;

const rotation = new Quaternion();

/** Writes the `width` numbers that a channel has at `time`. Outside its keys it holds the nearest. */
export function sampleChannel(channel: ClipChannel, time: number, target: Float64Array, offset: number, width: number) {
  const { times, values, interpolation } = channel;
  const cubic = interpolation === 'cubic';
  const stride = cubic ? width * 3 : width;
  const key = keyAt(times, time);
  // A cubic key is its in-tangent, its value and its out-tangent.
  const from = key * stride + (cubic ? width : 0);
  if (interpolation === 'step' || time <= times[key] || key === times.length - 1) {
    for (let index = 0; index < width; index++) target[offset + index] = values[from + index];
    return;
  }
  const to = from + stride;
  const span = times[key + 1] - times[key];
  const share = (time - times[key]) / span;
  const turns = channel.path === 'quaternion';
  if (turns && !cubic) return slerpFlat(target, offset, values, from, values, to, share);

  const toWeight = cubic ? share * share * (3 - 2 * share) : share;
  for (let index = 0; index < width; index++) {
    target[offset + index] = values[from + index] + (values[to + index] - values[from + index]) * toWeight;
    if (!cubic) continue;
    const tangents = values[from + width + index] * (1 - share) - values[to - width + index] * share;
    target[offset + index] += tangents * span * share * (1 - share);
  }
  if (turns) rotation.fromArray(target, offset).normalize().toArray(target, offset);
}

/** Wraps a time into a clip that loops, and clamps it to one that does not. */
export function fitTime(clip: ModelClip | undefined, loop: boolean, time: number): number {
  if (!clip?.duration) return 0;
  return loop ? time - Math.floor(time / clip.duration) * clip.duration : Math.min(Math.max(time, 0), clip.duration);
}

/** The last key at or before `time`, or else the first. */
export function keyAt(times: Float32Array, time: number): number {
  let low = 0;
  for (let high = times.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle - 1;
  }
  return low;
}
