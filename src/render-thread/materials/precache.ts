import { builtInsOf } from '../../shared/materials/built-ins.js';
import type { FactorySource, PrecacheProgress, VariantOrigin, VariantRecipe } from '../../shared/materials/variant.js';
import type { MaterialProxy } from './material-proxy.js';
import { MapCode } from './material-state.js';
import type { MaterialSystem } from './material-system.js';
import type { Variant } from './shader.js';
import { allows, codeOf } from './vertex-factory.js';

/** Gives today's versions of a recorded factory. */
export type CurrentFactory = (recorded: VariantRecipe) => Promise<FactorySource[]>;

/** Resolves once all is asked for. `onProgress` goes on until that, and whatever else is queued, has been compiled. */
export async function precache(
  system: MaterialSystem,
  recipes: readonly VariantRecipe[],
  materials: readonly MaterialProxy[],
  currentFactory: CurrentFactory,
  onProgress: (progress: PrecacheProgress) => void,
): Promise<void> {
  const recorded = await requestRecipes(system, recipes, 'precache', currentFactory);
  if (system.disposed) return;
  const variants = [...recorded, ...materials.flatMap((material) => requestMaterial(system, material))];
  watchVariants(
    system,
    [...variants, ...system.cache.queue.pending.filter(({ general }) => !general)],
    async (progress) => {
      // A warm-up is loading, so it ends as a start does.
      if (progress.done === progress.total) await system.cache.litSetUp.specialize?.();
      onProgress(progress);
    },
  );
}

/** Resolves once the variants of the stored cache have been compiled. */
export async function warmStored(system: MaterialSystem, recipes: VariantRecipe[], currentFactory: CurrentFactory) {
  const variants = await requestRecipes(system, recipes, 'store', currentFactory);
  if (system.disposed) return;
  await new Promise<void>((resolve) =>
    watchVariants(system, variants, ({ done, total }) => done === total && resolve()),
  );
}

/** Asks for variants that were recorded earlier, perhaps by an earlier version of the library. */
async function requestRecipes(
  { cache }: MaterialSystem,
  recipes: readonly VariantRecipe[],
  origin: VariantOrigin,
  currentFactory: CurrentFactory,
): Promise<Variant[]> {
  if (recipes.length > 0) cache.loadSupport();
  const factories = await Promise.all(recipes.map(currentFactory));
  return recipes.flatMap(({ material, map, pass, geometry, scene }, index) =>
    factories[index].map((factory) => {
      const shader = cache.shader(new MapCode(map, builtInsOf(map)), codeOf(factory), pass, geometry);
      shader.addName(material);
      return cache.enqueue(shader, scene, origin);
    }),
  );
}

/** Asks for a material's variants on each kind of object that has been drawn so far. */
function requestMaterial(system: MaterialSystem, { state, description }: MaterialProxy): Variant[] {
  return [...system.usages.values()]
    .filter(({ factory }) => allows(description, factory, state.code.map))
    .flatMap((usage) => system.shadersFor(state.code, usage))
    .flatMap((shader) => {
      shader.addName(description.name);
      return system.cache.request(shader, 'precache');
    });
}

/** Calls `onProgress` as variants become ready or fail, and at least once. */
function watchVariants(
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
