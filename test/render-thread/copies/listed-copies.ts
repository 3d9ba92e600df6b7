import { Object3D } from 'three';
import { CopySelector } from '../../../src/render-thread/copies/copy-selector.js';
import { RunList } from '../../../src/render-thread/copies/run-list.js';
import { ViewVolume } from '../../../src/render-thread/copies/view-volume.js';

/** For each list, the indices that the vertex shader would read from it. */
export function listCopies(source, rules, camera) {
  const selector = new CopySelector(source, { sphere: [0, 0, 0, 1], lodRadius: 1, ...rules });
  const lists = rules.lods.flatMap(() => [new RunList(), new RunList()]);
  const volume = new ViewVolume();
  volume.update(camera, new Object3D());
  selector.measure();
  selector.select(volume, volume, lists);
  return lists.map(expand);
}

export function expand(list) {
  const words = new Uint32Array(list.runCount);
  list.writeTo(words, 0);
  const { firstRuns, firstCopies } = list;
  return Array.from({ length: list.count }, (_, copy) => {
    if (firstRuns[0] < 0) return firstCopies[0] + copy;
    const section = firstCopies.findLastIndex((first) => copy >= first);
    const bits = 6 - 2 * section;
    const within = copy - firstCopies[section];
    return words[firstRuns[section] + (within >> bits)] + (within % 2 ** bits);
  });
}
