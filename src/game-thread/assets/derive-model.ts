import type { ModelData, ModelNode } from '../../shared/assets/model-data.js';
import { checkFunction, checkNames, invalid, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { Material } from '../materials/index.js';
import { checkMaterial } from '../materials/use.js';
import type { Model, ModelContent } from './model.js';
import { restBoxOf } from './pose.js';

export interface ModelChanges {
  /** Nodes that are not drawn and not hit, with all that is under them. */
  hide?: readonly string[];
  /** Models whose clips it takes, by bone name. A clip replaces one of its name. As an object, it names a clip of each. */
  clips?: readonly Model[] | Readonly<Record<string, Model>>;
  /** One of `model.variants`, whose materials it takes. */
  variant?: string;
  /** Gives the material to use in place of each of the model's, those of its variants included. */
  materials?: (material: Material) => Material;
}

/** What `model.with` makes a model of. It shares every array with `model`. */
export function deriveContent(model: Model, changes: ModelChanges): ModelContent {
  checkNames('with()', changes, ['hide', 'clips', 'variant', 'materials']);
  const { hide = [], clips = [], variant, materials } = changes;
  if (!Array.isArray(hide)) throw invalid('hide', 'a list of node names', hide);
  const content = { ...model.content, data: model.data, whole: model.whole };
  if (hide.length > 0) {
    content.hidden = [...(content.hidden ?? []), ...hide.map((name) => model.nodeIndex(name))];
    content.data = withoutNodes(content.data, content.hidden);
    content.box = restBoxOf(content.data);
  }
  if (variant !== undefined) Object.assign(content, { variant, materials: model.materialsOf(variant) });
  if (materials !== undefined) replaceMaterials(content, checkFunction('materials', materials));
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

/** `replace` is called once for each material, so that those which were one stay one. */
function replaceMaterials(content: ModelContent, replace: (material: Material) => Material): void {
  const replaced = new Map<Material, Material>();
  const swap = (material: Material) => {
    const other = replaced.get(material) ?? checkMaterial('what materials() returns', replace(material));
    replaced.set(material, other);
    return other;
  };
  content.materials = content.materials.map(swap);
  content.variants &&= new Map([...content.variants].map(([name, materials]) => [name, materials.map(swap)]));
}

/** `data` without the parts of the `hidden` nodes and of all under them. */
export function withoutNodes(data: ModelData, hidden: readonly number[]): ModelData {
  const isHidden = markSubtrees(data.nodes, hidden);
  return {
    ...data,
    lods: data.lods.map((lod) => ({ ...lod, parts: lod.parts.filter(({ node }) => !isHidden[node]) })),
  };
}

/** The nodes that the file hides. */
export function hiddenAtRest(nodes: readonly ModelNode[]): number[] {
  return [...nodes.keys()].filter((node) => nodes[node].visible === false);
}

/** The nodes that `with` has hidden. */
export function hiddenByCode(model: Model): number[] {
  // Those of the file come first.
  return model.content.hidden?.slice(hiddenAtRest(model.nodes).length) ?? [];
}

/** 1 for each of `roots`, and for each node under one. */
export function markSubtrees(nodes: readonly ModelNode[], roots: Iterable<number>): Uint8Array {
  const marks = new Uint8Array(nodes.length);
  for (const root of roots) marks[root] = 1;
  for (const [node, { parent }] of nodes.entries()) if (parent >= 0) marks[node] |= marks[parent];
  return marks;
}
