import { checkBoolean, checkNumber, NOT_NEGATIVE } from '../../shared/check.js';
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
  /** The model's variant, which gives the materials that have not been replaced. */
  readonly variant?: string | undefined;
  readonly castShadow: boolean;
  readonly receiveShadow: boolean;
  readonly boundsMargin: number;
  /** Vertex colours in place of the model's. They belong to one mesh, which therefore has a batch of its own. */
  readonly paint?: { use(link: ComponentLink): Component & { id: number } } | undefined;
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
    variant: model.content.variant,
    castShadow: checkBoolean('castShadow', options.castShadow),
    receiveShadow: checkBoolean('receiveShadow', options.receiveShadow),
    boundsMargin: checkNumber('boundsMargin', options.boundsMargin, NOT_NEGATIVE),
  };
  return options.material === undefined ? appearance : withMaterial(appearance, options.material, factory);
}

export function withShadow(appearance: Appearance, name: 'castShadow' | 'receiveShadow', value: boolean): Appearance {
  return checkBoolean(name, value) === appearance[name] ? appearance : { ...appearance, [name]: value };
}

/** A slot whose material was replaced keeps the replacement. */
export function withVariant(appearance: Appearance, variant: string | undefined): Appearance {
  if (variant === appearance.variant) return appearance;
  const [former, own] = [appearance.variant, variant].map((name) => appearance.model.materialsOf(name));
  const materials = appearance.materials.map((material, slot) => (material === former[slot] ? own[slot] : material));
  return { ...appearance, variant, materials };
}

/** Puts `material` in some of the model's slots, or else in all. `undefined` brings back the model's own. */
export function withMaterial(
  appearance: Appearance,
  material: Material | undefined,
  factory: string,
  slots?: readonly number[],
): Appearance {
  if (material !== undefined) checkMaterial('material', material, factory);
  const own = appearance.model.materialsOf(appearance.variant);
  const materials = [...appearance.materials];
  for (const slot of slots ?? own.keys()) materials[slot] = material ?? own[slot];
  const equals = (others: readonly Material[]) => materials.every((each, slot) => each === others[slot]);
  return equals(appearance.materials) ? appearance : { ...appearance, materials: equals(own) ? own : materials };
}
