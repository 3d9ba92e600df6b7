import { checkBoolean, checkNumber, invalid, listNames, NOT_NEGATIVE } from '../../shared/check.js';
import { checkModel, type Model } from '../assets/model.js';
import type { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Material } from '../materials/index.js';
import { checkMaterial } from '../materials/use.js';

/**
 * All that decides how a model is drawn, but for its pose and colour. It never changes: each `with` function returns
 * another, or the same one if nothing would differ. Meshes of equal appearance share their draws.
 */
export interface Appearance {
  readonly model: Model;
  /** One for each of the model's. */
  readonly materials: readonly Material[];
  readonly castShadow: boolean;
  readonly receiveShadow: boolean;
  readonly boundsMargin: number;
  /** Vertex colours in place of the model's. They belong to one mesh, which therefore has a batch of its own. */
  readonly paint?: { use(link: ComponentLink): Component & { id: number } } | undefined;
}

/** What a component that has an appearance shows of it. */
export interface HasAppearance {
  readonly model: Model;
  /** What is drawn in place of each of `model.materials`. */
  readonly materials: readonly Material[];
  /** The first of `materials`. Setting it replaces them all, and `undefined` brings back the model's own. */
  material: Material | undefined;
  castShadow: boolean;
  receiveShadow: boolean;
  /** Replaces the model's material of that index or name. `undefined` brings it back. */
  setMaterial(slot: number | string, material: Material | undefined): this;
}

export interface StyleOptions {
  /** Replaces all of the model's materials. */
  material?: Material;
  castShadow?: boolean;
  receiveShadow?: boolean;
  /** How far a material's vertex hook may push the surface out of the model's bounds, in metres. */
  boundsMargin?: number;
}

export const STYLE_DEFAULTS = { castShadow: true, receiveShadow: true, boundsMargin: 0 } as const;

/** Here and below, `factory` names the vertex factory that will draw it, which the materials must allow. */
export function createAppearance(model: Model, options: StyleOptions, factory: string): Appearance {
  const appearance = {
    model: checkModel('model', model),
    materials: model.materials,
    castShadow: checkBoolean('castShadow', options.castShadow),
    receiveShadow: checkBoolean('receiveShadow', options.receiveShadow),
    boundsMargin: checkNumber('boundsMargin', options.boundsMargin, NOT_NEGATIVE),
  };
  if (options.material !== undefined) appearance.materials = replace(appearance, options.material, factory, () => true);
  return appearance;
}

export function withShadow(appearance: Appearance, name: 'castShadow' | 'receiveShadow', value: boolean): Appearance {
  return checkBoolean(name, value) === appearance[name] ? appearance : { ...appearance, [name]: value };
}

/** Puts `material` in every slot. `undefined` brings back the model's own. */
export function withMaterial(appearance: Appearance, material: Material | undefined, factory: string): Appearance {
  return withMaterials(
    appearance,
    replace(appearance, material, factory, () => true),
  );
}

/** The same for the slots of one index or name. */
export function withMaterialIn(
  appearance: Appearance,
  slot: number | string,
  material: Material | undefined,
  factory: string,
): Appearance {
  const names = appearance.model.materials.map(({ name }) => name);
  const isChosen = (index: number) => slot === index || slot === names[index];
  if (!names.some((_, index) => isChosen(index))) {
    throw invalid('the material to replace', `an index below ${names.length} or one of ${listNames(names)}`, slot);
  }
  return withMaterials(appearance, replace(appearance, material, factory, isChosen));
}

function withMaterials(appearance: Appearance, materials: readonly Material[]): Appearance {
  return areSame(materials, appearance.materials) ? appearance : { ...appearance, materials };
}

function replace(
  { model, materials }: Appearance,
  material: Material | undefined,
  factory: string,
  isChosen: (index: number) => boolean,
): readonly Material[] {
  if (material !== undefined) checkMaterial('material', material, factory);
  const replaced = materials.map((present, index) =>
    isChosen(index) ? (material ?? model.materials[index]) : present,
  );
  return areSame(replaced, model.materials) ? model.materials : replaced;
}

function areSame(some: readonly Material[], others: readonly Material[]): boolean {
  return some.every((material, index) => material === others[index]);
}
