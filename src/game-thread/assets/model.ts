import { type Box3, PropertyBinding, Sphere } from 'three';
import type { ModelData, ModelLod, ModelNode, ModelSkin, Primitive } from '../../shared/assets/model-data.js';
import { invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { UserData } from '../../shared/user-data.js';
import type { Material } from '../materials/index.js';
import type { ModelClip } from './clip.js';
import { deriveContent, hiddenAtRest, type ModelChanges, withoutNodes } from './derive-model.js';
import type { ModelCamera, ModelLight, ModelScene } from './model-scene.js';
import type { ModelStore } from './model-store.js';
import { toBox } from './pose.js';
import type { Retargeted } from './retarget.js';
import { unknownName } from './unknown-name.js';

export interface ModelContent {
  data: ModelData;
  /** The box round LOD 0 at rest: least x, y, z, then greatest. */
  box: readonly number[];
  materials: readonly Material[];
  clips: readonly ModelClip[];
  /** What holds its arrays in a heap. None for arrays of its own. */
  stores: readonly ModelStore[];
  onRelease?(): void;
  /** Given by the loader, so that a program with no files does not download it. */
  lendClips?(lender: Model, model: Model, rename: string | undefined): Retargeted;
  /** Only a model from a file has it. */
  scene?: ModelScene;
  /** What `materials` would be in each variant, and under `undefined` in none. `variant` is the one that they are. */
  variants?: ReadonlyMap<string | undefined, readonly Material[]>;
  variant?: string;
  /** For a model that is made of another: the one that has all the parts, the nodes that it hides, and what found no match. */
  whole?: Model;
  hidden?: readonly number[];
  unmatchedBones?: readonly string[];
}

/** Geometry, with its nodes, skins, clips and materials. It never changes, and any number of components can show it. */
export class Model implements ModelData {
  readonly name: string;
  readonly nodes: readonly ModelNode[];
  readonly lods: readonly ModelLod[];
  readonly materials: readonly Material[];
  readonly clips: readonly ModelClip[];
  /** The tightest box round LOD 0 at rest, skinned and morphed. */
  readonly bounds: Box3;
  /** The sphere round `bounds`. */
  readonly sphere: Sphere;

  /** @internal */
  constructor(
    /** @internal */
    readonly content: ModelContent,
  ) {
    this.name = content.data.name;
    this.nodes = content.data.nodes;
    this.lods = content.data.lods;
    this.materials = content.materials;
    this.clips = content.clips;
    this.bounds = toBox(content.box);
    this.sphere = this.bounds.getBoundingSphere(new Sphere());
  }

  get primitives(): readonly Primitive[] {
    return this.data.primitives;
  }

  get skins(): readonly ModelSkin[] {
    return this.data.skins;
  }

  get restMatrices(): Float64Array {
    return this.data.restMatrices;
  }

  /** The file's lights. `addLights` puts them in a world. */
  get lights(): readonly ModelLight[] {
    return this.content.scene?.lights ?? [];
  }

  /** The file's cameras. `attachCamera` looks through one. */
  get cameras(): readonly ModelCamera[] {
    return this.content.scene?.cameras ?? [];
  }

  /** The `extras` of the file's scene, over those of the file. */
  get userData(): Readonly<UserData> {
    return this.content.scene?.userData ?? {};
  }

  /** The names of its material variants. */
  get variants(): string[] {
    return [...(this.content.variants?.keys() ?? [])].filter((name) => name !== undefined);
  }

  /** @internal Its materials in a variant, or in none. */
  materialsOf(variant: string | undefined): readonly Material[] {
    const materials = variant === this.content.variant ? this.materials : this.content.variants?.get(variant);
    if (materials) return materials;
    throw unknownName(`model "${this.name}"`, 'variant', variant, this.variants);
  }

  /** The animated bones of lent clips that this model lacks. */
  get unmatchedBones(): readonly string[] {
    return this.content.unmatchedBones ?? [];
  }

  /** @internal The model that has all its parts. */
  get whole(): Model {
    return this.content.whole ?? this;
  }

  /**
   * Another model that shares this one's data, with some nodes hidden, other materials, or the clips of other files.
   *
   * @example
   * const hero = model.with({ hide: ['2H_Sword'], clips: [await world.loadModel('/run.glb')] });
   */
  with(changes: ModelChanges): Model {
    return new Model(deriveContent(this, changes));
  }

  /** The index of a clip that is given by its name or its index. */
  clipIndex(clip: string | number): number {
    const index = typeof clip === 'number' ? clip : this.clips.findIndex(({ name }) => name === clip);
    if (this.clips[index]) return index;
    throw this.unknown('clip', clip, this.clips);
  }

  /** The index of a bone or any other node, by its name in the file, the one that three.js gives it, or its index. */
  nodeIndex(name: string | number): number {
    const index = typeof name === 'number' ? name : this.findNode(name);
    if (this.nodes[index]) return index;
    throw this.unknown('node', name, this.nodes);
  }

  /** @internal As `nodeIndex`, but -1 if it has none. */
  findNode(name: string): number {
    let index = this.nodes.findIndex((node) => node.name === name);
    if (index < 0) index = this.nodes.findIndex((node) => PropertyBinding.sanitizeNodeName(node.name) === name);
    if (index < 0) index = this.repeatedNodeIndex(name);
    return name ? index : -1;
  }

  /** Undoes one `loadModel`. The memory is given back once no load and no component holds the model. */
  release(): void {
    this.content.onRelease?.();
  }

  /** @internal Its arrays, which are gone once their store has left its world. */
  get data(): ModelData {
    const { stores, data } = this.content;
    for (const store of stores) {
      if (!store.link) throw new TwinloopError('DISPOSED', `model "${this.name}" was released. Load it again.`);
    }
    return data;
  }

  /** As in three.js, "Head_1" is the second node that is named "Head". */
  private repeatedNodeIndex(name: string): number {
    const [, base, count] = /^(.+)_([1-9]\d*)$/.exec(typeof name === 'string' ? name : '') ?? [];
    const isNamed = ({ name: own }: ModelNode) => own === base || PropertyBinding.sanitizeNodeName(own) === base;
    return this.nodes.indexOf(this.nodes.filter(isNamed)[Number(count)]);
  }

  private unknown(kind: string, asked: unknown, known: readonly { name: string }[]): TwinloopError {
    return unknownName(
      `model "${this.name}"`,
      kind,
      asked,
      known.map(({ name }) => name),
    );
  }
}

/** A model without the nodes that its file hides, which a mesh can show again. `box` is round the rest. */
export function hideAtRest(whole: Model, box: readonly number[]): Model {
  const hidden = hiddenAtRest(whole.nodes);
  if (hidden.length === 0) return whole;
  return new Model({ ...whole.content, data: withoutNodes(whole.data, hidden), box, whole, hidden });
}

export function checkModel(name: string, value: unknown): Model {
  if (value instanceof Model) return value;
  throw invalid(name, 'a model, such as `await world.loadModel(url)` or `boxModel()` gives', value);
}
