import { show } from '../../../shared/check.js';
import { TwinloopError, toReport } from '../../../shared/errors.js';
import { defineMaterial, type Material, Texture } from '../../materials/index.js';
import type { SlotTable } from './material-slots.js';
import type { MaterialRecipe } from './materials.js';
import type { ParsedModel } from './parse-gltf.js';

export interface BuiltMaterials {
  materials: Material[];
  problems: TwinloopError[];
}

/**
 * Makes a model's materials, and offers a pause after each. A texture or a value that is refused costs only itself,
 * and is among the problems.
 */
export function* buildMaterials(
  { data, materials: recipes, images }: ParsedModel,
  built: BuiltMaterials,
): Generator<void> {
  const problems = new Map<string, TwinloopError>();
  const attempt = <Value>(what: string, create: () => Value): Value | undefined => {
    try {
      return create();
    } catch (error) {
      const detail = `${what} is left out: ${toReport(error, 'ASSET_INVALID', 'it was refused').detail}`;
      problems.set(detail, new TwinloopError('ASSET_INVALID', detail));
      return undefined;
    }
  };

  const textures = new Map(
    [...images].map(([index, image]) => [index, attempt(image.name, () => new Texture({ ...image, flipY: false }))]),
  );
  const build = ({ options, maps }: MaterialRecipe, index: number) => {
    const label = `material ${options.name ? show(options.name) : index} of ${data.name}`;
    const entries = Object.entries(options);
    for (const [slot, { image, view }] of Object.entries(maps)) {
      entries.push([slot, attempt(`the ${slot} of ${label}`, () => textures.get(image)?.with(view))]);
    }
    try {
      return defineMaterial(Object.fromEntries(entries));
    } catch {
      const sound = entries.filter(([key, value]) =>
        attempt(`the ${key} of ${label}`, () => defineMaterial({ [key]: value })),
      );
      return defineMaterial(Object.fromEntries(sound));
    }
  };
  for (const [index, recipe] of recipes.entries()) yield void built.materials.push(build(recipe, index));
  built.problems = [...problems.values()];
}

/** A model's materials, and what they are in each of its variants. */
export function fillSlots({ standard, variants }: SlotTable, built: readonly Material[]) {
  const fill = (slots: number[]) => slots.map((index) => built[index]);
  const materials = fill(standard);
  const byVariant = new Map<string | undefined, Material[]>([[undefined, materials]]);
  for (const [name, slots] of variants) byVariant.set(name, fill(slots));
  return { materials, variants: byVariant };
}
