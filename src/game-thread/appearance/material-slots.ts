import { invalid, listNames, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { Model } from '../assets/model.js';
import { Material } from '../materials/index.js';
import { checkMaterial } from '../materials/use.js';

/** Values for a model's materials, each named by the material's name or index. `'*'` stands for all that are not named. */
export type ByMaterial<Value> = Readonly<Record<string | number, Value>>;

/** One material for all of a model's, or some by name or index. */
export type MaterialOverrides = Material | ByMaterial<Material>;

/** Checks the values, and returns them in the form that `valueForSlot` reads. */
export function checkOverrides(name: string, overrides: MaterialOverrides): ByMaterial<Material> {
  const record = overrides instanceof Material ? { '*': overrides } : overrides;
  return checkRecord(name, record, (label, material) => checkMaterial(label, material, 'skinned'));
}

export function checkRecord<Value>(name: string, record: unknown, check: (name: string, value: unknown) => Value) {
  if (typeof record !== 'object' || record === null) throw invalid(name, 'an object', record);
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, check(`${name}.${key}`, value)]));
}

export function checkSlotNames(model: Model, values: ByMaterial<unknown>): void {
  const names = model.materials.map(({ name }) => name);
  for (const key of Object.keys(values)) {
    if (key === '*' || names.includes(key) || names.some((_, index) => `${index}` === key)) continue;
    const known = listNames(names.entries(), ([index, name]) => `${index} ${show(name)}`);
    throw new TwinloopError(
      'INVALID_ARGUMENT',
      `model ${show(model.name)} has no material ${show(key)}. Its materials are ${known}.`,
    );
  }
}

export function valueForSlot<Value>(model: Model, slot: number, values: ByMaterial<Value>): Value | undefined {
  const key = [slot, model.materials[slot].name, '*'].find((candidate) => Object.hasOwn(values, candidate));
  return key === undefined ? undefined : values[key];
}
