import type { BatchDescription } from '../../../shared/meshes/mesh-records.js';
import { AppearanceBinding } from '../../appearance/appearance-binding.js';
import { checkModel, type Model } from '../../assets/model.js';
import type { ComponentLink } from '../../core/component-link.js';
import { booleanProperty, customProperty, type Settings } from '../../values/schema.js';
import { materialProperty } from './surface.js';

/** The settings of a renderer that draws a model. `factory` names the vertex factory that will draw it. */
export function modelSchema(factory: string) {
  return {
    /** Drawn at rest. */
    model: customProperty<Model>(undefined, checkModel),
    /** Replaces all of the model's materials. */
    material: materialProperty(factory),
    castShadow: booleanProperty(true),
    receiveShadow: booleanProperty(true),
  };
}

export type ModelSettings = Settings<ReturnType<typeof modelSchema>>;

/** Brings the model and its materials into the world of `link`. */
export function describeModel(link: ComponentLink, settings: ModelSettings): BatchDescription {
  const { model, material, castShadow, receiveShadow } = settings;
  const materials = model.materials.map((own) => material ?? own);
  const appearance = { model, materials, castShadow, receiveShadow, boundsMargin: 0 };
  return new AppearanceBinding(link, appearance).description;
}

/** Equal for settings that can share a batch. */
export function modelKey({ model, material, castShadow, receiveShadow }: ModelSettings): unknown[] {
  return [model, material, castShadow, receiveShadow];
}
