import type { VariantRecipe } from '../../shared/materials/variant.js';
import type { Variant } from './shader.js';
import type { ShaderCache } from './shader-cache.js';

/** In the order in which they were asked for. */
export function variantsOf(cache: ShaderCache): Variant[] {
  const variants = [...cache.shaders.values()].flatMap((shader) => [...shader.variants.values()]);
  return variants.sort((first, second) => first.requestedAt - second.requestedAt);
}

/** How to build again each variant that an object has needed. */
export function neededRecipes(cache: ShaderCache): VariantRecipe[] {
  return variantsOf(cache)
    .filter(({ needed, state }) => needed && state === 'ready')
    .map(recipeOf);
}

export function recipeOf({ shader: { names, code, factory, pass, geometry }, scene }: Variant): VariantRecipe {
  const [material] = names;
  return { material, map: code.map, factory: factory.source, pass, geometry, scene };
}
