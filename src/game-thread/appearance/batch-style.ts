import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import type { Model } from '../assets/model.js';
import { useModel } from '../assets/model-resource.js';
import type { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Material } from '../materials/index.js';
import { useMaterial } from '../materials/use.js';
import { serialOf } from '../values/serial.js';

/** All that decides how a model is drawn, but for its pose and colour. Meshes of equal style share their draws. */
export interface BatchStyle {
  readonly model: Model;
  /** One for each of the model's. */
  readonly materials: readonly Material[];
  readonly castShadow: boolean;
  readonly receiveShadow: boolean;
  readonly boundsMargin: number;
  /** It belongs to one mesh, which therefore has a batch of its own. */
  readonly paint?: VertexColors | undefined;
}

/** Colours that replace a model's own. */
export interface VertexColors {
  use(link: ComponentLink): Component & { id: number };
}

/** A style whose model and materials are in a world. */
export interface StyleInUse {
  readonly description: BatchDescription;
  release(): void;
}

/** Equal for equal styles. With `family`, for all whose materials are of that family. */
export function keyOf(style: BatchStyle, family?: string): string {
  const { model, materials, castShadow, receiveShadow, boundsMargin, paint } = style;
  const looks = family ?? materials.map(serialOf);
  return `meshes ${serialOf(model)} ${looks} ${castShadow} ${receiveShadow} ${boundsMargin} ${paint && serialOf(paint)}`;
}

/** Brings a style's model and materials into the world of `link`. If that fails, none of them stays. */
export function useStyle(link: ComponentLink, style: BatchStyle, former?: BatchDescription['former']): StyleInUse {
  const { model, materials, castShadow, receiveShadow, boundsMargin, paint } = style;
  const used: (Component & { id: number })[] = [];
  const release = () => {
    for (const component of used) link.release(component);
  };
  try {
    used.push(useModel(link, model));
    for (const material of materials) used.push(useMaterial(link, material));
    if (paint) used.push(paint.use(link));
  } catch (error) {
    release();
    throw error;
  }
  const description = {
    model: used[0].id,
    materials: used.slice(1, 1 + materials.length).map(({ id }) => id),
    blends: materials.map(({ blend }) => blend === 'transparent' || blend === 'premultiplied'),
    sphere: [...model.sphere.center, model.sphere.radius],
    boundsMargin,
    castShadow,
    receiveShadow,
    ...(paint && { paint: used[used.length - 1].id }),
    ...(former && { former: { materials: former.materials, castShadow: former.castShadow } }),
  };
  return { description, release };
}
