import { checkBoolean, checkNumber, invalid, listNames, NOT_NEGATIVE } from '../../shared/check.js';
import { checkModel, type Model } from '../assets/model.js';
import type { World } from '../core/world.js';
import type { Material } from '../materials/index.js';
import { checkMaterial } from '../materials/use.js';
import { SceneComponent } from '../scene/scene-component.js';
import { mix } from '../values/random.js';
import type { BatchStyle } from './batch-style.js';

export interface StyleOptions {
  /** Replaces all of the model's materials. */
  material?: Material;
  castShadow?: boolean;
  receiveShadow?: boolean;
  /** How far a material's vertex hook may push the surface out of the model's bounds, in metres. */
  boundsMargin?: number;
}

export const STYLE_DEFAULTS = { castShadow: true, receiveShadow: true, boundsMargin: 0 } as const;

/** Seeds reach the GPU as floats, which hold this many whole numbers. */
const SEED_COUNT = 2 ** 24;
/** Component ids would not do as seeds: when one is reused depends on the renderer. */
const lastSeeds = new WeakMap<World, number>();

/** A component that shows a model: which, and with what materials and shadows. */
export abstract class StyledComponent extends SceneComponent {
  #style: BatchStyle;
  #seed = -1;

  protected constructor(model: Model, options: StyleOptions & Required<Omit<StyleOptions, 'material'>>) {
    super();
    this.#style = {
      model: checkModel('model', model),
      materials: replaceAll(model, options.material, this.factory),
      castShadow: checkBoolean('castShadow', options.castShadow),
      receiveShadow: checkBoolean('receiveShadow', options.receiveShadow),
      boundsMargin: checkNumber('boundsMargin', options.boundsMargin, NOT_NEGATIVE),
    };
  }

  get model(): Model {
    return this.#style.model;
  }

  /** What is drawn in place of each of `model.materials`. */
  get materials(): readonly Material[] {
    return this.#style.materials;
  }

  /** The first of `materials`. Setting it replaces them all, and `undefined` brings back the model's own. */
  get material(): Material {
    return this.materials[0];
  }

  set material(material: Material | undefined) {
    this.changeStyle({ materials: replaceAll(this.model, material, this.factory) });
  }

  get castShadow(): boolean {
    return this.#style.castShadow;
  }

  set castShadow(castShadow: boolean) {
    if (checkBoolean('castShadow', castShadow) !== this.castShadow) this.changeStyle({ castShadow });
  }

  get receiveShadow(): boolean {
    return this.#style.receiveShadow;
  }

  set receiveShadow(receiveShadow: boolean) {
    if (checkBoolean('receiveShadow', receiveShadow) !== this.receiveShadow) this.changeStyle({ receiveShadow });
  }

  /** Replaces the model's material of that index or name. `undefined` brings it back. */
  setMaterial(slot: number | string, material: Material | undefined): this {
    const own = this.model.materials;
    const matches = own.map(({ name }, index) => slot === index || slot === name);
    if (!matches.includes(true)) {
      const names = listNames(own.map(({ name }) => name));
      throw invalid('the material to replace', `an index below ${own.length} or one of ${names}`, slot);
    }
    if (material !== undefined) checkMaterial('material', material, this.factory);
    const materials = this.materials.map((present, index) => (matches[index] ? (material ?? own[index]) : present));
    this.changeStyle({ materials: materials.every((each, index) => each === own[index]) ? own : materials });
    return this;
  }

  /** @internal What its hooks' `random` is made from. It is taken in its first world, and kept for life. */
  get seed(): number {
    return this.#seed;
  }

  /** @internal */
  override afterAdd(world: World): void {
    if (this.#seed < 0) {
      this.#seed = ((lastSeeds.get(world) ?? mix(world.seed)) + 1) % SEED_COUNT;
      lastSeeds.set(world, this.#seed);
    }
    super.afterAdd(world);
  }

  /** @internal The name of the vertex factory that draws it. */
  protected get factory(): string {
    return 'mesh';
  }

  /** @internal */
  protected get style(): BatchStyle {
    return this.#style;
  }

  /** @internal Called before `style` changes. If it throws, nothing has changed. */
  protected abstract restyle(style: BatchStyle): void;

  /** @internal */
  protected changeStyle(changes: Partial<BatchStyle>): void {
    if (changes.materials?.every((material, index) => material === this.materials[index])) return;
    const style = { ...this.#style, ...changes };
    this.restyle(style);
    this.#style = style;
  }
}

function replaceAll(model: Model, material: Material | undefined, factory: string): readonly Material[] {
  if (material === undefined) return model.materials;
  checkMaterial('material', material, factory);
  return model.materials.every((own) => own === material) ? model.materials : model.materials.map(() => material);
}
