import type { World } from '../../core/world.js';
import type { Panel } from './panel.js';

const rosters = new WeakMap<World, Set<Panel>>();

/** The panels that are in a world, in the order in which they were added. The set is live. */
export function panelsOf(world: World): Set<Panel> {
  let roster = rosters.get(world);
  if (!roster) {
    roster = new Set();
    rosters.set(world, roster);
  }
  return roster;
}
