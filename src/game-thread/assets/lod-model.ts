import { Matrix4 } from 'three';
import type { ModelLod, ModelNode, ModelSkin, Primitive } from '../../shared/assets/model-data.js';
import { checkNumber, invalid, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { Material } from '../materials/index.js';
import { hiddenAtRest, hiddenByCode, markSubtrees, withoutNodes } from './derive-model.js';
import { defaultScreenSize, MAX_LODS } from './lod.js';
import { checkModel, hideAtRest, Model } from './model.js';
import { IDENTITY, restBoxOf, restMatricesOf } from './pose.js';
import { relativeTransform } from './relative-transform.js';

export interface LodLevel {
  model: Model;
  /** It is drawn while its diameter is at least this share of the view's height. The last is drawn at any size. */
  screenSize?: number;
}

/**
 * Joins models into one with levels of detail, the finest first. The first gives the bounds and the clips, and the
 * nodes of the others follow those of the same names in it.
 *
 * @example
 * const tree = lodModel([{ model: detailed, screenSize: 0.2 }, coarse]);
 */
export function lodModel(levels: readonly (Model | LodLevel)[]): Model {
  if (!Array.isArray(levels) || levels.length === 0 || levels.length > MAX_LODS) {
    throw invalid('the levels of lodModel()', `a list of 1 to ${MAX_LODS} models`, levels);
  }
  const nodes: ModelNode[] = [];
  const lods: ModelLod[] = [];
  const models: Model[] = [];
  let [primitives, skins, materials]: [Primitive[], ModelSkin[], Material[]] = [[], [], []];

  for (const [level, given] of (levels as (Model | LodLevel)[]).entries()) {
    const options = withDefaults(`level ${level}`, given instanceof Model ? { model: given } : given, {}, [
      'model',
      'screenSize',
    ]);
    const model = checkModel(`the model of level ${level}`, options.model);
    if (model.lods.length > 1) throw new TwinloopError('INVALID_ARGUMENT', `model "${model.name}" has levels already.`);
    const max = lods.at(-1)?.screenSize ?? Infinity;
    const size = options.screenSize ?? Math.min(defaultScreenSize(level), max / 2);
    checkNumber(`the screenSize of level ${level}`, size, { min: 0, max });

    const joined = (models[0]?.clips.length > 0 ? shareNodes : hangNodes)(nodes, model.nodes);
    // What the file hides can be shown again, and what `with` hides is left out for good.
    const parts = withoutNodes(model.whole.data, hiddenByCode(model)).lods[0].parts.map(
      ({ node, primitive, material, skin }) => ({
        node: joined[node],
        primitive: primitive + primitives.length,
        material: material + materials.length,
        skin: skin < 0 ? skin : skin + skins.length,
      }),
    );
    lods.push({ parts, screenSize: level + 1 < levels.length ? size : 0 });
    primitives = primitives.concat(model.primitives);
    materials = materials.concat(model.materials);
    skins = skins.concat(model.skins.map((skin) => ({ ...skin, joints: skin.joints.map((joint) => joined[joint]) })));
    models.push(model);
  }

  const [{ name, clips, content }] = models;
  const data = { name, nodes, primitives, skins, lods, restMatrices: restMatricesOf(nodes) };
  const variants = new Map<string | undefined, Material[]>();
  for (const variant of new Set([undefined, ...models.flatMap((model) => model.variants)])) {
    const materialsOf = (model: Model) => model.content.variants?.get(variant) ?? model.materialsOf(undefined);
    variants.set(variant, models.flatMap(materialsOf));
  }
  const whole = new Model({
    data,
    box: content.hidden ? restBoxOf(data) : content.box,
    materials,
    variants,
    variant: content.variant,
    scene: content.scene,
    clips,
    lendClips: content.lendClips,
    stores: models.flatMap(({ content }) => content.stores),
  });
  return hideAtRest(whole, content.box);
}

/** For each of `added`, the first of `nodes` that has its name, unless an earlier one took that. */
function findTwins(nodes: readonly ModelNode[], added: readonly ModelNode[]): (number | undefined)[] {
  const known = new Map(nodes.map(({ name }, index) => [name, index] as const).reverse());
  known.delete('');
  return added.map(({ name }) => {
    const twin = known.get(name);
    known.delete(name);
    return twin;
  });
}

/** Adds a level's nodes, and returns where each went. One with a twin goes under that, and rests as it did. */
function hangNodes(nodes: ModelNode[], added: readonly ModelNode[]): number[] {
  const first = nodes.length;
  const [known, own] = [nodes, added].map((list) => {
    const matrices = restMatricesOf(list);
    const matrixAt = (node: number) => new Matrix4().fromArray(matrices, node * 16);
    return { matrixAt, hidden: markSubtrees(list, hiddenAtRest(list)) };
  });
  return findTwins(nodes, added).map((twin, index) => {
    const node = added[index];
    const follows = twin !== undefined && known.hidden[twin] === own.hidden[index];
    const transform = follows && relativeTransform(known.matrixAt(twin), own.matrixAt(index));
    if (transform) nodes.push({ ...node, ...transform, parent: twin, visible: undefined });
    else nodes.push({ ...node, parent: node.parent < 0 ? -1 : first + node.parent });
    return first + index;
  });
}

/** The same for a model with clips, in which a twin is used as it is. */
function shareNodes(nodes: ModelNode[], added: readonly ModelNode[]): number[] {
  const joined: number[] = [];
  for (const [index, twin] of findTwins(nodes, added).entries()) {
    const node = added[index];
    if (twin === undefined) joined.push(nodes.push({ ...node, parent: joined[node.parent] ?? -1 }) - 1);
    else if (node.weights.length <= nodes[twin].weights.length) joined.push(twin);
    // The twin has too few weights for this node's morph targets, so it only carries the node.
    else joined.push(nodes.push({ ...IDENTITY, name: '', parent: twin, weights: node.weights }) - 1);
  }
  return joined;
}
