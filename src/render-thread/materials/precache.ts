import type { FactorySource, PrecacheProgress, VariantOrigin, VariantRecipe } from '../../shared/materials/variant.js';
import type { MaterialProxy } from './material-proxy.js';
import { MapCode } from './material-state.js';
import type { MaterialSystem } from './material-system.js';
import type { Variant } from './shader.js';
import { allows, codeOf } from './vertex-factory.js';

/** Gives today's version of a recorded factory. */
export type CurrentFactory = (recorded: FactorySource) => Promise<FactorySource>;

/** Asks for variants that were recorded earlier, perhaps by an earlier version of the library. */
export async function requestRecipes(
  { cache }: MaterialSystem,
  recipes: readonly VariantRecipe[],
  origin: VariantOrigin,
  currentFactory: CurrentFactory,
): Promise<Variant[]> {
  if (recipes.length > 0) cache.loadSupport();
  const factories = await Promise.all(recipes.map(({ factory }) => currentFactory(factory)));
  return recipes.map(({ material, map, pass, geometry, scene }, index) => {
    const shader = cache.shader(new MapCode(map), codeOf(factories[index]), pass, geometry);
    shader.addName(material);
    return cache.enqueue(shader, scene, origin);
  });
}

/** Asks for a material's variants on each kind of object that has been drawn so far. */
export function requestMaterial(system: MaterialSystem, { state, description }: MaterialProxy): Variant[] {
  return [...system.usages.values()]
    .filter(({ factory }) => allows(description, factory, state.code.map))
    .flatMap((usage) => system.shadersFor(state.code, usage))
    .flatMap((shader) => {
      shader.addName(description.name);
      return system.cache.request(shader, 'precache');
    });
}

/** Calls `onProgress` as variants become ready or fail, and at least once. */
export function watchVariants(
  system: MaterialSystem,
  variants: readonly Variant[],
  onProgress: (progress: PrecacheProgress) => void,
): void {
  const left = new Set(variants);
  const total = left.size;
  let done = -1;
  let failed = 0;
  const waiter = {
    resolve() {
      for (const variant of left) {
        if (variant.state === 'failed') failed++;
        if (variant.state === 'failed' || variant.state === 'ready') left.delete(variant);
      }
      if (done === total - left.size) return;
      done = total - left.size;
      if (done === total) system.waiting.delete(waiter);
      onProgress({ done, failed, total });
    },
  };
  system.waiting.add(waiter);
  system.wake();
}
