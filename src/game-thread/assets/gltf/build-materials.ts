import { TwinloopError, toReport } from '../../../shared/errors.js';
import { defineMaterial, type Material, Texture } from '../../materials/index.js';
import type { ParsedModel } from './parse-gltf.js';

/** Makes a model's materials. A texture or a value that is refused costs only itself, and is among the problems. */
export function buildMaterials({ data, materials: recipes, images }: ParsedModel): {
  materials: Material[];
  problems: TwinloopError[];
} {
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
  const materials = recipes.map(({ options, maps }, index) => {
    const label = `material ${options.name ? `"${options.name}"` : index} of ${data.name}`;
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
  });
  return { materials, problems: [...problems.values()] };
}
