import { invalid, listNames, show } from '../../shared/check.js';
import type { Model } from '../assets/model.js';
import type { Material } from '../materials/index.js';

/** Values for a model's materials, each named by the material's name or index. `'*'` stands for all that are not named. */
export type ByMaterial<Value> = Readonly<Record<string | number, Value>>;

/** One material for all of a model's, or some by name or index. */
export type MaterialOverrides = Material | ByMaterial<Material>;

/** The indices of the model's materials of that index or name. It throws if there is none. */
export function findSlots(model: Model, slot: number | string): number[] {
  const slots = model.materials.flatMap(({ name }, index) => (slot === index || slot === name ? index : []));
  if (slots.length > 0) return slots;
  const expected = `an index below ${model.materials.length} or one of ${listNames(model.materials.map(({ name }) => name))}`;
  throw invalid(`the material to replace in model ${show(model.name)}`, expected, slot);
}

export function checkSlotNames(model: Model, values: ByMaterial<unknown>): void {
  for (const key of Object.keys(values)) {
    const isIndex = model.materials.some((_, index) => `${index}` === key);
    if (key !== '*' && !isIndex) findSlots(model, key);
  }
}

export function valueForSlot<Value>(model: Model, slot: number, values: ByMaterial<Value>): Value | undefined {
  const key = [slot, model.materials[slot].name, '*'].find((candidate) => Object.hasOwn(values, candidate));
  return key === undefined ? undefined : values[key];
}
