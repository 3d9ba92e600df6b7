import { StaticMesh } from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { swayAt } from '../../peers/view.js';
import { MODELS, plant, VIEW } from './plot.js';

defineOurs(async (world, size) => {
  const models = await Promise.all(MODELS.map((url) => world.loadModel(url)));
  const bounds = models.map((model) => model.bounds);
  plant(size, bounds, (kind) => world.add(new StaticMesh(models[kind])));
  world.camera.position.set(...VIEW.position);
  world.camera.lookAt(VIEW.target);
  return {
    // A mesh counts as moving for its first 20 ticks.
    leadIn: 25,
    frame: (index) => void world.camera.position.setX(swayAt(index)),
    count: () => size,
  };
});
