import { checkNumber, show } from '../../shared/check.js';
import { type NodePose, poseLayoutOf } from '../animation/node-pose.js';
import type { Model } from '../assets/model.js';
import { unknownName } from '../assets/unknown-name.js';

/** Morph weights by name. One that is set holds whatever the clips say, until it is deleted. */
export type MorphInfluences = Record<string | number, number>;

/** The values of a mesh's pose, by their offsets. */
export interface SettableValues {
  readonly mesh: { readonly model: Model };
  readonly pose: NodePose;
  set(at: number, value: number): void;
  release(at: number, count: number): void;
}

/** The weights of one node, which takes indices too, or else of all. A name then stands for each node that has it. */
export function createInfluences(values: SettableValues, only?: number): MorphInfluences {
  const { model } = values.mesh;
  const { weightsAt } = poseLayoutOf(model);
  const offsets = new Map<string, Set<number>>();
  const note = (name: string, at: number) => offsets.set(name, (offsets.get(name) ?? new Set()).add(at));
  const names = new Set<string>();
  for (const { node, primitive } of model.whole.lods.flatMap(({ parts }) => parts)) {
    if (only !== undefined && node !== only) continue;
    for (const [index, target] of model.primitives[primitive].morphTargets.entries()) {
      const name = target.name || `${index}`;
      names.add(name);
      note(name, weightsAt[node] + index);
      if (only !== undefined) note(`${index}`, weightsAt[node] + index);
    }
  }
  const find = (name: string | symbol) => {
    const found = offsets.get(name as string);
    if (found) return found;
    const owner = only === undefined ? `model ${show(model.name)}` : `node ${show(model.nodes[only].name)}`;
    throw unknownName(owner, 'morph target', name, [...names]);
  };
  const influences: MorphInfluences = {};
  for (const [name, [first]] of offsets) {
    const get = () => values.pose.values[first];
    Object.defineProperty(influences, name, { get, enumerable: names.has(name), configurable: true });
  }
  return new Proxy(influences, {
    set(_, name, weight) {
      const found = find(name);
      checkNumber('the weight of a morph target', weight);
      for (const at of found) values.set(at, weight);
      return true;
    },
    deleteProperty(_, name) {
      for (const at of find(name)) values.release(at, 1);
      return true;
    },
  });
}
