import { show } from '../../../shared/check.js';
import type { ClipChannel } from '../clip.js';
import type { Accessors } from './accessors.js';
import { POINTER } from './extensions.js';
import { readExtras } from './extras.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfChannel } from './gltf-json.js';
import { CHANNEL_PATHS } from './gltf-names.js';
import type { Hierarchy } from './hierarchy.js';
import { type PackedClip, packClip } from './packed-clip.js';

const PATHS = new Map<string, [path: ClipChannel['path'], size: number]>(
  Object.entries(CHANNEL_PATHS).map(([path, [name, size]]) => [name, [path as ClipChannel['path'], size]]),
);
const NODE_POINTER = /^\/nodes\/(\d+)\/(?:weights\/(\d+)|(.+))$/;

interface Target {
  node?: number;
  path: string;
  morphTarget?: number;
}

export function readClips(file: GltfFile, accessors: Accessors, hierarchy: Hierarchy): PackedClip[] {
  return (file.json.animations ?? []).map((animation, index) => {
    const name = String(animation.name || `animation_${index}`);
    const copied = new Set<Float32Array>();
    let duration = 0;
    const read = (source: GltfChannel): ClipChannel[] => {
      const target = targetOf(file, source.target);
      if (!target) return [];
      const { input, output, interpolation: stored } = file.at(animation.samplers, source.sampler, 'sampler');
      const times = accessors.floats(input, 1, 'a key time');
      // A channel that is left out still makes the clip as long as its author did.
      duration = Math.max(duration, times.at(-1) ?? 0);
      const [path, size] = PATHS.get(target.path) ?? [];
      if (!path || !size || target.node === undefined) return [];

      const node = file.at(hierarchy.sorted, target.node, 'node');
      const { morphTarget } = target;
      const { weights } = hierarchy.nodes[node];
      if (morphTarget !== undefined) file.at(weights, morphTarget, `node ${target.node}'s morph weight`);
      const interpolation =
        stored === 'STEP' || path === 'visible' ? 'step' : stored === 'CUBICSPLINE' ? 'cubic' : 'linear';
      const all = accessors.floats(output, size, `a ${target.path} key`);
      const width = path === 'weights' && morphTarget === undefined ? weights.length : size;
      const length = times.length * width * (interpolation === 'cubic' ? 3 : 1);
      if (length === 0) return [];
      if (all.length < length) {
        throw file.invalid(`the times and values of a ${target.path} channel of clip ${show(name)} do not match`);
      }
      let values = all.length > length ? all.subarray(0, length) : all;
      let nodes = path === 'weights' ? hierarchy.carriers[target.node] : [node];
      if (path === 'visible') {
        // Any byte but 0 is true.
        values = values.map((value) => Number(value !== 0));
        nodes = hierarchy.allowHiding(target.node);
      }
      file.limits.count('channels', nodes.length);
      // Clips can share an accessor in the file, and each gets a copy.
      file.limits.spend(values.byteLength * Math.max(nodes.length, 1) + (copied.has(times) ? 0 : times.byteLength));
      copied.add(times);
      return nodes.map((node) => ({ node, path, morphTarget, interpolation, times, values }));
    };
    const channels = (animation.channels ?? []).flatMap(read);
    return packClip({ name, duration, channels, userData: readExtras(file, animation) });
  });
}

/** What a channel moves, with a pointer to a node's own property spelt as a plain channel would. */
function targetOf(file: GltfFile, target: GltfChannel['target']): Target | undefined {
  const { pointer } = Object(target.extensions?.[POINTER]);
  if (pointer === undefined) return target.node === undefined ? undefined : { node: target.node, path: target.path };
  const [, node, weight, path] = NODE_POINTER.exec(pointer) ?? [];
  if (weight) return { node: Number(node), path: 'weights', morphTarget: Number(weight) };
  if (PATHS.has(path)) return { node: Number(node), path };
  file.leaveOut(`animations of anything but a node's transform, weights and visibility (${POINTER})`);
  return { path: target.path };
}
