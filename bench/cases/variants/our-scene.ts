import { boxModel, defineMaterial, StaticMesh, type World } from 'twinloop/game';
import { swayAt } from '../../peers/view.js';
import { BEHIND, BOX_SIZE, placeOf, rippleGlsl, switchesOf, VIEW } from './variants.js';

/** A world that has drawn one plain box, and the boxes with variants, not yet in it. */
export async function createOurScene(world: World, size: number) {
  const box = boxModel({ size: BOX_SIZE });
  const material = defineMaterial({ name: 'ripples', switches: switchesOf(0), surface: rippleGlsl('surface.color') });
  const materials = Array.from({ length: size }, (_, variant) => material.instance({ switches: switchesOf(variant) }));
  const meshes = materials.map((instance, variant) => {
    const mesh = new StaticMesh(box, { material: instance, castShadow: false });
    mesh.position.set(...placeOf(variant));
    return mesh;
  });
  world.add(new StaticMesh(box, { castShadow: false })).position.set(...BEHIND);
  world.camera.position.set(...VIEW.position);
  world.camera.lookAt(...BEHIND);
  // A world at rest draws nothing, and the peers draw every frame.
  world.onTick(() => void world.camera.position.setX(swayAt(world.tick)));
  await world.fence();

  return {
    materials,
    addBoxes() {
      for (const mesh of meshes) world.add(mesh);
    },
    turn() {
      world.camera.lookAt(...VIEW.target);
      // A frame halfway through the turn would show nothing.
      world.camera.teleport();
    },
    count: () => meshes.filter((mesh) => mesh.world).length,
    /** Fails unless every variant has really been drawn. */
    async figures() {
      const report = (await world.shaders.report()).materials.find(({ name }) => name === material.name);
      if (report?.used !== size) throw new Error(`${report?.used} of ${size} variants were drawn.`);
      return { lastReadyAfterMs: Math.max(...report.variants.map(({ waitMs }) => waitMs)) };
    },
  };
}
