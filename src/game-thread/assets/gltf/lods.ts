import type { ModelLod, ModelPart } from '../../../shared/assets/model-data.js';
import { defaultScreenSize, MAX_LODS } from '../lod.js';
import type { GltfFile } from './gltf-file.js';
import { coarserNodes } from './hierarchy.js';
import type { Parts } from './parts.js';

/** What each level of a scene draws, in the order in which three.js would visit it. */
export function readLods(file: GltfFile, source: Parts, roots: number[]): ModelLod[] {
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
      const { children = [] } = file.at(file.json.nodes, index, 'node');
      if (seen.has(index)) continue;
      seen.add(index);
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
