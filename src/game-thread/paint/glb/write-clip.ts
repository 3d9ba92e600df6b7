import type { ClipChannel, ModelClip } from '../../assets/clip.js';
import { CHANNEL_PATHS } from '../../assets/gltf/gltf-names.js';
import { IDENTITY } from '../../assets/pose.js';
import type { GlbWriter } from './glb-writer.js';
import { withUnitVectors } from './unit-vectors.js';

const INTERPOLATIONS = { step: 'STEP', linear: 'LINEAR', cubic: 'CUBICSPLINE' };

/** Writes a clip, unless it moves nothing. `morphedNodes` gives the written nodes that take a node's weights. */
export function writeClip(writer: GlbWriter, clip: ModelClip, morphedNodes: (node: number) => number[]): void {
  // glTF allows one channel for a property, and of several the last one wins.
  const distinct = new Map(clip.channels.filter(isCore).map((channel) => [`${channel.node} ${channel.path}`, channel]));
  const channels: object[] = [];
  const samplers: object[] = [];
  for (const channel of distinct.values()) {
    const nodes = channel.path === 'weights' ? morphedNodes(channel.node) : [channel.node];
    if (nodes.length === 0) continue;
    const sampler = samplers.push(writeSampler(writer, channel)) - 1;
    for (const node of nodes) channels.push({ sampler, target: { node, path: CHANNEL_PATHS[channel.path][0] } });
  }
  if (channels.length > 0) writer.add('animations', { name: clip.name, channels, samplers });
}

/** Whether glTF has a channel for it without `KHR_animation_pointer`. */
function isCore({ path, morphTarget }: ClipChannel): boolean {
  return path !== 'visible' && morphTarget === undefined;
}

function writeSampler(writer: GlbWriter, { times, values, path, interpolation }: ClipChannel): object {
  // A spline needs two keys.
  if (interpolation === 'cubic' && times.length === 1) {
    values = values.subarray(values.length / 3, (values.length / 3) * 2);
    interpolation = 'step';
  }
  if (path === 'quaternion') {
    const [stride, start] = interpolation === 'cubic' ? [12, 4] : [4, 0];
    values = withUnitVectors(values, IDENTITY.quaternion, stride, start);
  }
  return {
    input: writer.accessor(
      writer.derive(times, 'times', () => increasing(times)),
      1,
    ),
    output: writer.accessor(values, CHANNEL_PATHS[path][1]),
    interpolation: INTERPOLATIONS[interpolation],
  };
}

/** Times must rise from 0. A key that repeats a time, as a jump does, is moved to just after it. */
function increasing(times: Float32Array): Float32Array {
  const result = times.slice();
  result[0] = Math.max(result[0], 0);
  for (let key = 1; key < result.length; key++) {
    if (result[key] <= result[key - 1]) result[key] = result[key - 1] * (1 + 2 ** -22) + 1e-7;
  }
  return result;
}
