import type { Primitive } from '../../../shared/assets/model-data.js';
import { VARIANTS } from './extensions.js';
import type { GltfFile } from './gltf-file.js';
import type { Entry, GltfPrimitive } from './gltf-json.js';
import type { Materials } from './materials.js';

/** Which material fills each slot of a model, as an index into `Materials.list`. */
export interface SlotTable {
  standard: number[];
  variants: Map<string, number[]>;
}

/**
 * The slots that a model's parts refer to. Parts share one if they have the same material in every variant, so that
 * choosing a variant only fills the slots anew.
 */
export class MaterialSlots {
  readonly table: SlotTable = { standard: [], variants: new Map() };
  /** The lists of `table.variants`, by the file's index. */
  private readonly columns: number[][];
  private readonly slotByKey = new Map<string, number>();

  constructor(
    private readonly file: GltfFile,
    private readonly materials: Materials,
  ) {
    const { variants = [] } = Object(file.json.extensions?.[VARIANTS]) as { variants?: Entry[] };
    this.columns = variants.map(({ name }, index) => {
      let unique = String(name || `variant_${index}`);
      while (this.table.variants.has(unique)) unique += `_${index}`;
      const column: number[] = [];
      this.table.variants.set(unique, column);
      return column;
    });
  }

  /** Returns the slot of a primitive. */
  add({ material, extensions }: GltfPrimitive, mode: Primitive['mode']): number {
    const { file, materials, table, columns } = this;
    const { mappings = [] } = Object(extensions?.[VARIANTS]) as {
      mappings?: { material: number; variants: number[] }[];
    };
    const standard = materials.add(material, mode);
    const key = `${standard} ${JSON.stringify(mappings.map((mapping) => [mapping.material, mapping.variants]))}`;
    let slot = this.slotByKey.get(key);
    if (slot !== undefined) return slot;
    file.limits.count('variants', columns.length);
    slot = table.standard.push(standard) - 1;
    this.slotByKey.set(key, slot);
    for (const column of columns) column[slot] = standard;
    for (const mapping of mappings) {
      for (const variant of mapping.variants) {
        file.at(columns, variant, 'variant')[slot] = materials.add(mapping.material, mode);
      }
    }
    return slot;
  }
}
