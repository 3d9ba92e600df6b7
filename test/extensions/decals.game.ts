import { defineGame } from 'twinloop/game';
import { createPaintballs } from './paintballs.js';

export default defineGame((world) => {
  world.camera.projection = 'orthographic';
  world.camera.height = 8;
  world.camera.position.set(0, 0, 10);
  let area;
  let system;
  return {
    shoot(wallNormal) {
      if (system) world.remove(system);
      system = world.add(
        createPaintballs(wallNormal, (covered) => {
          area = covered;
        }),
      );
    },
    area: () => area,
  };
});
