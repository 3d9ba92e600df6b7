import { createModel, defineMaterial, StaticMesh } from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { DEFAULT_VIEW } from '../../peers/view.js';
import { createTerrain, dab, LEAD_IN, moveDab, RADIUS } from './terrain.js';

export function defineOurTerrain({ shuffled = false, undoLimit = 0 }): void {
  defineOurs((world, size) => {
    world.camera.position.set(...DEFAULT_VIEW.position);
    world.camera.lookAt(DEFAULT_VIEW.target);
    const model = createModel(createTerrain(size, shuffled), defineMaterial({ shading: 'unlit' }));
    const mesh = world.add(new StaticMesh(model));
    mesh.undoLimit = undoLimit;
    const start = performance.now();
    mesh.preparePaint();
    const indexMs = performance.now() - start;
    let reached = 0;
    return {
      leadIn: LEAD_IN,
      prepare: moveDab,
      frame() {
        reached = mesh.paintSphere({ center: dab.center, radius: RADIUS, color: dab.color });
      },
      count: () => reached * 100,
      report: () => ({ indexMs }),
    };
  });
}
