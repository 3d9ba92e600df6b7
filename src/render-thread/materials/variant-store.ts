import { createStore, get, update } from 'idb-keyval';
import { contentId } from '../../shared/materials/content-id.js';
import type { VariantRecipe } from '../../shared/materials/variant.js';
import { type VariantList, VERSION, writeVariantList } from '../../shared/materials/write-variant-list.js';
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

interface Row {
  id: string;
  recipe: VariantRecipe;
  idleRuns: number;
}

const aged = new WeakSet<ShaderCache>();
const store = createStore('twinloop', 'shaders');
/** The caches whose save is waiting for the database. */
const saving = new WeakSet<ShaderCache>();

/** What earlier runs needed. A store that is missing, damaged or of another version gives nothing. */
export async function loadVariants(name: string): Promise<VariantRecipe[]> {
  const timeout = new Promise((resolve) => setTimeout(resolve, LOAD_TIMEOUT_MS));
  try {
    const entry = findEntry(await Promise.race([get(KEY, store), timeout]), name);
    if (!entry) return [];
    const { readVariantList } = await import('../../shared/materials/variant-list.js');
    return readVariantList(entry.list).recipes.slice(0, MAX_VARIANTS);
  } catch {
    return [];
  }
}

/** Merges what this run has needed into the store, in one transaction, because other tabs do the same. */
export async function saveVariants(name: string, cache: ShaderCache): Promise<void> {
  // A save reads the cache when its turn comes, so none need queue behind one that is never answered.
  if (saving.has(cache)) return;
  saving.add(cache);
  const merge = (stored: unknown): Entry[] => {
    saving.delete(cache);
    const needed = neededRecipes(cache).map((recipe) => rowOf(recipe, 0));
    const ids = new Set(needed.map(({ id }) => id));
    const earlier = rowsOf(findEntry(stored, name), aged.has(cache) ? 0 : 1);
    const older = earlier.filter(({ id, idleRuns }) => idleRuns < MAX_IDLE_RUNS && !ids.has(id));
    aged.add(cache);
    const rows = [...needed, ...older].slice(0, MAX_VARIANTS);
    const list = writeVariantList(rows.map(({ recipe }) => recipe));
    const others = Array.isArray(stored) ? stored.filter((entry) => entry?.name !== name) : [];
    return [{ name, list, idleRuns: rows.map(({ idleRuns }) => idleRuns) }, ...others].slice(0, MAX_APPS);
  };
  try {
    await update(KEY, merge, store);
  } catch {
    // The quota is full, or there is no database. The next start is slower, and nothing else is lost.
    saving.delete(cache);
  }
}

function findEntry(stored: unknown, name: string): Entry | undefined {
  return Array.isArray(stored) ? stored.find((entry) => entry?.name === name) : undefined;
}

/** They are checked when they are loaded. Here a damaged entry need only not stop the save. */
function rowsOf(entry: Entry | undefined, ageBy: number): Row[] {
  try {
    const { list, idleRuns } = entry as Entry;
    return list.variants.slice(0, list.version === VERSION ? MAX_VARIANTS : 0).map((variant, index) => {
      const recipe = { ...variant, map: list.maps[variant.map], factory: list.factories[variant.factory] };
      return rowOf(recipe, (Number(idleRuns[index]) || 0) + ageBy);
    });
  } catch {
    return [];
  }
}

function rowOf(recipe: VariantRecipe, idleRuns: number): Row {
  const { map, factory, pass, geometry, scene } = recipe;
  return { recipe, idleRuns, id: [map, factory, pass, geometry.flags, scene].map(contentId).join() };
}
