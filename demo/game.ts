import { type ComponentLink, crowdOf, defineGame, OrbitControls, type World } from 'twinloop/game';
import { createCharacter } from './character/index.js';
import { createFountain } from './plaza/fountain.js';
import { Governor } from './plaza/governor.js';
import { createParade, MOST_CHARACTERS } from './plaza/parade.js';
import { addScenery, SPOUT_HEIGHT } from './plaza/scenery.js';
import { createScoreboard } from './plaza/scoreboard.js';

export default defineGame(async (world: World, data: { load?: number; plain: boolean }) => {
  // An upright phone sees the same plaza from further back.
  const distance = 14.5 * Math.max(1, 0.9 * (world.viewport.height / world.viewport.width));
  world.camera.position.set(0, 0.33 * distance, distance);
  world.add(new OrbitControls({ target: [0, 2.8, 0], minDistance: 4, maxDistance: 40, maxPolarAngle: 1.55 }));
  addScenery(world, data.plain);

  const fountain = createFountain();
  world.add(fountain.system).position.y = SPOUT_HEIGHT;
  const scoreboard = createScoreboard();
  world.add(scoreboard.panel).position.set(0, 5.9, -11);
  if (world.viewport.height > world.viewport.width) scoreboard.panel.scale.setScalar(0.78);
  let model = await world.loadModel(await createCharacter());
  let parade = world.add(createParade(model));

  const governor = new Governor(data.load);
  const applyLoad = () => {
    fountain.setLoad(governor.load);
    parade.setParameter('characters', Math.round(MOST_CHARACTERS * governor.load));
  };
  applyLoad();
  world.onTick(() => {
    if (!governor.isDue) return;
    // Read here and not on the page, so that the figures go on while the page is blocked.
    const stats = (scoreboard.panel.link as ComponentLink).vitals.read();
    governor.sample(stats.frame);
    applyLoad();
    const sparks = Math.max(stats.particles - MOST_CHARACTERS, 0);
    scoreboard.show({ ...stats, sparks, characters: crowdOf(parade).count, fps: governor.fps });
  });

  return {
    /** Returns the model's name. A bad file throws before anything changes. */
    async replaceCharacter(source: string | File[]): Promise<string> {
      const loaded = await world.loadModel(source);
      const replacement = world.add(createParade(loaded));
      world.remove(parade);
      if (loaded !== model) model.release();
      [model, parade] = [loaded, replacement];
      applyLoad();
      return model.name;
    },
  };
});
