import type { ClipChannel, ModelClip } from '../assets/clip.js';

/** The longest time between two baked frames, and the shortest between two keys that each get one. */
const LONGEST_GAP = 1 / 60;
const SHORTEST_GAP = 1 / 480;
/** The most that a joint turns between two frames, in radians. A straight blend across it is short by 0.1%. */
const WIDEST_TURN = 0.1;
/** A clip that is longer than this many of the longest gaps gets wider ones, so that its size is bounded. */
const MOST_GAPS = 3600;

/**
 * The times at which to bake a clip, at least two. There is a frame at every key, because motion turns sharply there,
 * and enough between keys for a straight blend to follow a turn. A step key has two: its time appears twice.
 */
export function frameTimes({ channels, duration }: ModelClip): number[] {
  const stretch = Math.max(1, duration / (LONGEST_GAP * MOST_GAPS));
  const keys = new Set<number>();
  const steps = new Set<number>();
  // Channels mostly share their times.
  for (const times of new Set(channels.map((channel) => channel.times))) for (const time of times) keys.add(time);
  const stepped = channels.filter(({ interpolation }) => interpolation === 'step');
  for (const times of new Set(stepped.map((channel) => channel.times))) for (const time of times) steps.add(time);

  const turnRates = new Map<number, number>();
  const turning = channels.filter(({ path }) => path === 'quaternion');
  for (const channel of new Map(turning.map((each) => [each.values, each])).values()) noteTurnRates(channel, turnRates);

  const times = [0];
  for (const key of Float64Array.from(keys.add(duration)).sort()) {
    const last = times[times.length - 1];
    const gap = key - last;
    if (gap <= 0 || key > duration) continue;
    if (gap < SHORTEST_GAP * stretch && key < duration && (!steps.has(key) || stretch > 1)) continue;
    // The margin keeps keys that were rounded to floats from asking for one frame more.
    const spacing = Math.max(Math.min(WIDEST_TURN / (turnRates.get(key) ?? 0), LONGEST_GAP), SHORTEST_GAP);
    const pieces = Math.ceil(gap / (spacing * stretch) - 0.01);
    for (let piece = 1; piece < pieces; piece++) times.push(last + (gap * piece) / pieces);
    times.push(key);
    if (steps.has(key)) times.push(key);
  }
  return times.length > 1 ? times : [0, 0];
}

/** Raises the rate noted for each key's time to the one at which this channel turns on its way to that key. */
function noteTurnRates({ times, values, interpolation }: ClipChannel, rates: Map<number, number>): void {
  if (interpolation === 'step') return;
  const [stride, first] = interpolation === 'cubic' ? [12, 4] : [4, 0];
  for (let key = 1; key < times.length; key++) {
    let dot = 0;
    for (let at = key * stride + first, end = at + 4; at < end; at++) dot += values[at] * values[at - stride];
    const rate = (2 * Math.acos(Math.min(Math.abs(dot), 1))) / (times[key] - times[key - 1]);
    if (rate > (rates.get(times[key]) ?? 0)) rates.set(times[key], rate);
  }
}
