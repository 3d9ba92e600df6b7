import { TorusKnotGeometry } from 'three';
import { boxModel, createModel, DirectionalLight, defineGame, SkeletalMesh, StaticMesh } from 'twinloop/game';

export default defineGame((world) => {
  const knot = createModel(new TorusKnotGeometry(1, 0.3, 128, 24));
  world.add(new StaticMesh(boxModel({ size: [60, 0.1, 60] }))).position.y = -2;
  world.add(new StaticMesh(knot, { color: 'gold' })).position.x = -1.5;
  world.add(new SkeletalMesh(knot)).position.set(3, 0, -6);
  const sun = world.add(new DirectionalLight({ castShadow: true, intensity: 3 }));
  sun.position.set(3, 5, 2);
  sun.lookAt(0, 0, 0);
  world.camera.position.set(0, 3, 7);
  world.camera.lookAt(0, 0, 0);
  return {
    async setError(pixels) {
      world.detail.pixelError = pixels;
      await world.detail.ready();
    },
  };
});
