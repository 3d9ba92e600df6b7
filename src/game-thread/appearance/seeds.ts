import type { World } from '../core/world.js';
import { mix } from '../values/random.js';

/** Seeds reach the GPU as floats, which hold this many whole numbers. */
const SEED_COUNT = 2 ** 24;
const lastSeeds = new WeakMap<World, number>();

/** What a mesh's hooks get their `random` from. A component's id would not do: its reuse depends on the renderer. */
export function takeSeed(world: World): number {
  const seed = ((lastSeeds.get(world) ?? mix(world.seed)) + 1) % SEED_COUNT;
  lastSeeds.set(world, seed);
  return seed;
}
