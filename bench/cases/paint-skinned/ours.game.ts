import { defineMaterial, SkeletalMesh } from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { DEFAULT_VIEW } from '../../peers/view.js';
import { createTentacle, dab, LEAD_IN, moveDab, RADIUS } from './tentacle.js';

defineOurs(async (world, size) => {
  world.camera.position.set(...DEFAULT_VIEW.position);
  world.camera.lookAt(DEFAULT_VIEW.target);
  const model = await world.loadModel(await createTentacle(size));
  const mesh = world.add(new SkeletalMesh(model, { material: defineMaterial({ shading: 'unlit' }) })).play();
  let reached = 0;
  let frames = 0;
  return {
    leadIn: LEAD_IN,
    prepare: moveDab,
    frame() {
      reached += mesh.paintSphere({ center: dab.center, radius: RADIUS, color: dab.color });
      frames++;
    },
    count: () => model.primitives[0].vertexCount,
    report: () => ({ meanReached: reached / frames }),
  };
});
