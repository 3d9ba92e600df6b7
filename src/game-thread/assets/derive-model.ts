import type { ModelNode } from '../../shared/assets/model-data.js';
import { checkNames, invalid, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { Model, ModelContent } from './model.js';
import { restBoxOf } from './pose.js';

export interface ModelChanges {
  /** Nodes that are not drawn and not hit, with all that is under them. */
  hide?: readonly string[];
  /** Models whose clips it takes, by bone name. A clip replaces one of its name. As an object, it names a clip of each. */
  clips?: readonly Model[] | Readonly<Record<string, Model>>;
}

/** What `model.with` makes a model of. It shares every array with `model`. */
export function deriveContent(model: Model, changes: ModelChanges): ModelContent {
  checkNames('with()', changes, ['hide', 'clips']);
  const { hide = [], clips = [] } = changes;
  if (!Array.isArray(hide)) throw invalid('hide', 'a list of node names', hide);
  const content = { ...model.content, data: model.data, whole: model.whole };
  if (hide.length > 0) {
    content.hidden = [...(content.hidden ?? []), ...hide.map((name) => model.nodeIndex(name))];
    const isHidden = markSubtrees(model.nodes, content.hidden);
    const lods = model.lods.map((lod) => ({ ...lod, parts: lod.parts.filter(({ node }) => !isHidden[node]) }));
    content.data = { ...content.data, lods };
    content.box = restBoxOf(content.data);
  }
  if (typeof clips !== 'object' || !clips || 'nodes' in clips) throw invalid('clips', 'a list of models', clips);
  for (const [key, lender] of Object.entries(clips)) {
    if (!lender?.content) throw invalid('each of clips', 'a model, such as `await world.loadModel(url)` gives', lender);
    const lent = lender.content.lendClips?.(lender, model, Array.isArray(clips) ? undefined : key);
    if (!lent?.clips.length)
      throw new TwinloopError('INVALID_ARGUMENT', `model ${show(lender.name)} has no clips to lend.`);
    const all = [...content.clips];
    for (const clip of lent.clips) {
      const index = all.findIndex(({ name }) => name === clip.name);
      all[index < 0 ? all.length : index] = clip;
    }
    content.clips = all;
    content.lendClips = lender.content.lendClips;
    content.unmatchedBones = [...new Set([...(content.unmatchedBones ?? []), ...lent.unmatched])];
  }
  return content;
}

/** 1 for each of `roots`, and for each node under one. */
export function markSubtrees(nodes: readonly ModelNode[], roots: Iterable<number>): Uint8Array {
  const marks = new Uint8Array(nodes.length);
  for (const root of roots) marks[root] = 1;
  for (const [node, { parent }] of nodes.entries()) if (parent >= 0) marks[node] |= marks[parent];
  return marks;
}
