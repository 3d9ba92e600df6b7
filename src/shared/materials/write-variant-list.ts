// Apart from the reader, which a first visit does not download.
import { contentId } from './content-id.js';
import type { ShaderMap } from './shader-map.js';
import type { FactorySource, VariantRecipe } from './variant.js';

export const FORMAT = 'twinloop-variants';
export const VERSION = 1;

/** Variants as JSON. Maps and factories are written once, and named by their index. */
export interface VariantList {
  format: typeof FORMAT;
  version: number;
  maps: ShaderMap[];
  factories: FactorySource[];
  variants: (Omit<VariantRecipe, 'map' | 'factory'> & { map: number; factory: number })[];
}

export function writeVariantList(recipes: readonly VariantRecipe[]): VariantList {
  const maps = new Table<ShaderMap>();
  const factories = new Table<FactorySource>();
  const variants = recipes.map((recipe) => ({
    ...recipe,
    map: maps.indexOf(recipe.map),
    factory: factories.indexOf(recipe.factory),
  }));
  return { format: FORMAT, version: VERSION, maps: maps.rows, factories: factories.rows, variants };
}

class Table<Row> {
  readonly rows: Row[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(row: Row): number {
    const id = contentId(row);
    if (!this.indices.has(id)) {
      this.indices.set(id, this.rows.length);
      this.rows.push(row);
    }
    return this.indices.get(id) as number;
  }
}
