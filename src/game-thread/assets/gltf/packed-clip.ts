import { defineLayout } from '../../../shared/layout.js';
import type { ClipChannel, ModelClip } from '../clip.js';

const CHANNEL = defineLayout({ node: 1, path: 1, morphTarget: 1, interpolation: 1, times: 2, values: 2 });
const PATHS = ['position', 'quaternion', 'scale', 'weights', 'visible'] as const;
const INTERPOLATIONS = ['step', 'linear', 'cubic'] as const;

/** A clip in two arrays. A character has thousands of channels, and receiving as many arrays would stall a tick. */
export interface PackedClip extends Omit<ModelClip, 'channels'> {
  /** `CHANNEL` records, whose times and values are a start and an end in `keys`. No `morphTarget` is -1. */
  table: Int32Array;
  keys: Float32Array;
}

export function packClip({ channels, ...clip }: ModelClip): PackedClip {
  const starts = new Map<Float32Array, number>();
  let length = 0;
  const place = (array: Float32Array) => {
    const start = starts.get(array) ?? length;
    starts.set(array, start);
    length = Math.max(length, start + array.length);
    return [start, start + array.length];
  };
  const table = new Int32Array(channels.length * CHANNEL.stride);
  for (const [index, { node, path, morphTarget = -1, interpolation, times, values }] of channels.entries()) {
    const at = index * CHANNEL.stride;
    table[at + CHANNEL.node] = node;
    table[at + CHANNEL.path] = PATHS.indexOf(path);
    table[at + CHANNEL.morphTarget] = morphTarget;
    table[at + CHANNEL.interpolation] = INTERPOLATIONS.indexOf(interpolation);
    table.set(place(times), at + CHANNEL.times);
    table.set(place(values), at + CHANNEL.values);
  }
  const keys = new Float32Array(length);
  for (const [array, start] of starts) keys.set(array, start);
  return { ...clip, table, keys };
}

export function unpackClip({ table, keys, ...clip }: PackedClip): ModelClip {
  const channels: ClipChannel[] = [];
  const range = (at: number) => keys.subarray(table[at], table[at + 1]);
  for (let at = 0; at < table.length; at += CHANNEL.stride) {
    const morphTarget = table[at + CHANNEL.morphTarget];
    channels.push({
      node: table[at + CHANNEL.node],
      path: PATHS[table[at + CHANNEL.path]],
      morphTarget: morphTarget < 0 ? undefined : morphTarget,
      interpolation: INTERPOLATIONS[table[at + CHANNEL.interpolation]],
      times: range(at + CHANNEL.times),
      values: range(at + CHANNEL.values),
    });
  }
  return { ...clip, channels };
}
