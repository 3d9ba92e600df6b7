import { defineGame, widgetInput } from 'twinloop/game';
import { createFighter } from '../character/fighter.js';
import { createCastle } from './castle.js';
import { ROBOT } from './rig.js';
import { Siege } from './siege.js';

export default defineGame(async (world) => {
  const [castle, fighter] = await Promise.all(
    [createCastle(), createFighter()].map(async (file) => world.loadModel(await file)),
  );
  const siege = new Siege(world, castle, fighter, ROBOT);

  // For scripts that play.
  return {
    state: () => ({
      paused: world.paused,
      locked: world.input.pointerLocked,
      position: siege.hero.mesh.position.toArray(),
      health: siege.hero.health,
      guards: siege.guards.standing,
    }),
    locate: (control: 'resume' | 'restart') => widgetInput(world).locate(siege.menu.controls[control]),
  };
});
