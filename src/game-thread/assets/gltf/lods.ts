import type { ModelLod, ModelPart } from '../../../shared/assets/model-data.js';
import { listNames, show } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { defaultScreenSize, MAX_LODS } from '../lod.js';
import { LIGHTS, VISIBILITY } from './extensions.js';
import type { GltfFile } from './gltf-file.js';
import { coarserNodes } from './hierarchy.js';
import type { Parts } from './parts.js';

/** What each level of a scene draws, in the order in which three.js would visit it. */
export function readLods(file: GltfFile, source: Parts, scene: string | number | undefined): ModelLod[] {
  const roots = rootsOf(file, scene);
  const lods: ModelLod[] = [];
  let levels = 1;
  let coverage: unknown[] = [];
  for (let level = 0; level < Math.min(levels, MAX_LODS); level++) {
    const parts: ModelPart[] = [];
    const seen = new Set<number>();
    const pending = roots.toReversed();
    let indices = 0;
    while (pending.length > 0) {
      const finest = pending.pop() as number;
      const node = file.at(file.json.nodes, finest, 'node');
      const coarser = coarserNodes(node);
      if (coarser.length >= levels) {
        levels = coarser.length + 1;
        coverage = Object(Object(node.extras).MSFT_screencoverage);
      }
      const index = coarser[Math.min(level, coarser.length) - 1] ?? finest;
      const { children = [], extensions } = file.at(file.json.nodes, index, 'node');
      const isHidden = [node.extensions, extensions].some((each) => Object(each?.[VISIBILITY]).visible === false);
      if (isHidden || seen.has(index)) continue;
      seen.add(index);
      if (extensions?.[LIGHTS]) file.leaveOut(`its lights (${LIGHTS})`);
      indices += source.add(index, parts);
      file.limits.check('indices', indices);
      for (const child of children.toReversed()) pending.push(child);
    }
    // The file gives a share of the screen's area.
    const stated = Math.sqrt(Number(coverage[level]));
    const size = Number.isFinite(stated) ? stated : defaultScreenSize(level);
    const screenSize = Math.min(size, lods.at(-1)?.screenSize ?? Infinity);
    lods.push({ parts, screenSize: level + 1 < Math.min(levels, MAX_LODS) ? screenSize : 0 });
  }
  if (levels > MAX_LODS) file.leaveOut(`its levels of detail past the first ${MAX_LODS}`);
  return lods;
}

function rootsOf(file: GltfFile, wanted: string | number | undefined): number[] {
  const { scenes = [], scene = 0, nodes = [] } = file.json;
  if (wanted !== undefined) {
    const found = typeof wanted === 'number' ? scenes[wanted] : scenes.find(({ name }) => name === wanted);
    if (found) return found.nodes ?? [];
    const known = listNames(scenes.map(({ name }, index) => name ?? index));
    throw new TwinloopError('INVALID_ARGUMENT', `${file.name} has no scene ${show(wanted)}. It has ${known}.`);
  }
  if (scenes.length > 0) return file.at(scenes, scene, 'scene').nodes ?? [];
  const below = new Set(nodes.flatMap((node) => [...(node.children ?? []), ...coarserNodes(node)]));
  return [...nodes.keys()].filter((index) => !below.has(index));
}
