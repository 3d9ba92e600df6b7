import { createStore, get, update } from 'idb-keyval';
import { contentId } from '../../shared/materials/content-id.js';
import type { VariantRecipe } from '../../shared/materials/variant.js';
import { readVariantList, type VariantList, writeVariantList } from '../../shared/materials/variant-list.js';
import type { ShaderCache } from './shader-cache.js';
import { neededRecipes } from './variant-recipes.js';

const KEY = 'variants';
/** Every stored variant lengthens the next start. */
const MAX_VARIANTS = 256;
const MAX_APPS = 8;
/** A variant that this many runs in a row did not need is forgotten: its source has probably changed. */
const MAX_IDLE_RUNS = 8;
/** A database that another tab keeps blocked never answers. */
const LOAD_TIMEOUT_MS = 2000;

/** One app's variants. The most recently saved app comes first. */
interface Entry {
  name: string;
  list: VariantList;
  /** For each variant, how many runs have passed since it was needed. */
  idleRuns: number[];
}

const aged = new WeakSet<ShaderCache>();
const store = createStore('twinloop', 'shaders');

/** What earlier runs needed. A store that is missing, damaged or of another version gives nothing. */
export async function loadVariants(name: string): Promise<VariantRecipe[]> {
  const timeout = new Promise((resolve) => setTimeout(resolve, LOAD_TIMEOUT_MS));
  try {
    return readEntry(await Promise.race([get(KEY, store), timeout]), name).map(({ recipe }) => recipe);
  } catch {
    return [];
  }
}

/** Merges what this run has needed into the store, in one transaction, because other tabs do the same. */
export async function saveVariants(name: string, cache: ShaderCache): Promise<void> {
  const needed = neededRecipes(cache).map((recipe) => ({ recipe, idleRuns: 0 }));
  const ageBy = aged.has(cache) ? 0 : 1;
  aged.add(cache);
  const idOf = ({ recipe }: (typeof needed)[number]) =>
    contentId({ ...recipe, material: '', geometry: recipe.geometry.flags });
  const ids = new Set(needed.map(idOf));
  const merge = (stored: unknown): Entry[] => {
    const older = readEntry(stored, name)
      .map(({ recipe, idleRuns }) => ({ recipe, idleRuns: idleRuns + ageBy }))
      .filter((row) => row.idleRuns < MAX_IDLE_RUNS && !ids.has(idOf(row)));
    const rows = [...needed, ...older].slice(0, MAX_VARIANTS);
    const list = writeVariantList(rows.map(({ recipe }) => recipe));
    const others = Array.isArray(stored) ? stored.filter((entry) => entry?.name !== name) : [];
    return [{ name, list, idleRuns: rows.map(({ idleRuns }) => idleRuns) }, ...others].slice(0, MAX_APPS);
  };
  try {
    await update(KEY, merge, store);
  } catch {
    // The quota is full, or there is no database. The next start is slower, and nothing else is lost.
  }
}

function readEntry(stored: unknown, name: string): { recipe: VariantRecipe; idleRuns: number }[] {
  try {
    const { list, idleRuns } = (stored as Entry[]).find((entry) => entry.name === name) as Entry;
    const recipes = readVariantList(list).recipes.slice(0, MAX_VARIANTS);
    return recipes.map((recipe, index) => ({ recipe, idleRuns: Number(idleRuns[index]) || 0 }));
  } catch {
    return [];
  }
}
