import type { Model } from '../assets/model.js';
import type { World } from '../core/world.js';
import type { Material } from '../materials/index.js';
import type { SceneComponent } from '../scene/scene-component.js';
import { mix } from '../values/random.js';
import {
  type Appearance,
  createAppearance,
  type StyleOptions,
  withMaterial,
  withShadow,
  withVariant,
} from './appearance.js';
import { findSlots } from './material-slots.js';

/** Seeds reach the GPU as floats, which hold this many whole numbers. */
const SEED_COUNT = 2 ** 24;
/** Component ids would not do as seeds: when one is reused depends on the renderer. */
const lastSeeds = new WeakMap<World, number>();

/** A component that shows a model: which, and with what materials and shadows. */
export interface HasAppearance {
  readonly model: Model;
  /** What is drawn in place of each of `model.materials`. */
  readonly materials: readonly Material[];
  /** The first of `materials`. Setting it replaces them all, and `undefined` brings back the model's own. */
  get material(): Material;
  set material(material: Material | undefined);
  /** One of `model.variants`, or `undefined` for the file's default materials. */
  variant: string | undefined;
  castShadow: boolean;
  receiveShadow: boolean;
  /** Replaces the model's material of that index or name. `undefined` brings it back. */
  setMaterial(slot: number | string, material: Material | undefined): this;
  /** @internal */
  readonly appearance: Appearance;
  /** @internal What its hooks' `random` is made from. It is taken in its first world, and kept for life. */
  readonly seed: number;
  /** @internal */
  setAppearance(appearance: Appearance): void;
  /** @internal Called in a world, before `appearance` changes. If it throws, nothing has changed. */
  onAppearanceChange(appearance: Appearance): void;
}

/**
 * Gives `base` an appearance, and the members that read and replace it. It is a mixin because some of its users can be
 * painted and some cannot. `factory` names the vertex factory that draws it.
 */
export function withAppearance<Base extends SceneComponent>(base: abstract new () => Base, factory: string) {
  abstract class WithAppearance extends (base as abstract new () => SceneComponent) implements HasAppearance {
    appearance: Appearance;
    seed = -1;

    constructor(model: Model, options: StyleOptions) {
      super();
      this.appearance = createAppearance(model, options, factory);
    }

    get model(): Model {
      return this.appearance.model;
    }

    get materials(): readonly Material[] {
      return this.appearance.materials;
    }

    get material(): Material {
      return this.materials[0];
    }

    set material(material: Material | undefined) {
      this.setAppearance(withMaterial(this.appearance, material, factory));
    }

    get variant(): string | undefined {
      return this.appearance.variant;
    }

    set variant(variant: string | undefined) {
      this.setAppearance(withVariant(this.appearance, variant));
    }

    get castShadow(): boolean {
      return this.appearance.castShadow;
    }

    set castShadow(castShadow: boolean) {
      this.setAppearance(withShadow(this.appearance, 'castShadow', castShadow));
    }

    get receiveShadow(): boolean {
      return this.appearance.receiveShadow;
    }

    set receiveShadow(receiveShadow: boolean) {
      this.setAppearance(withShadow(this.appearance, 'receiveShadow', receiveShadow));
    }

    setMaterial(slot: number | string, material: Material | undefined): this {
      this.setAppearance(withMaterial(this.appearance, material, factory, findSlots(this.model, slot)));
      return this;
    }

    setAppearance(appearance: Appearance): void {
      if (appearance === this.appearance) return;
      if (this.link) this.onAppearanceChange(appearance);
      this.appearance = appearance;
    }

    abstract onAppearanceChange(appearance: Appearance): void;

    override afterAdd(world: World): void {
      if (this.seed < 0) {
        this.seed = ((lastSeeds.get(world) ?? mix(world.seed)) + 1) % SEED_COUNT;
        lastSeeds.set(world, this.seed);
      }
      super.afterAdd(world);
    }
  }
  return WithAppearance as unknown as abstract new (
    model: Model,
    options: StyleOptions,
  ) => Base & HasAppearance;
}
