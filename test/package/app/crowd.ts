import { burst, defineGame, emitter, lifetime, ParticleSystem, skeletalMeshes, sphere, StaticMesh } from 'twinloop/game';

export default defineGame(async (world) => {
  // inside an async defineGame callback: models, a pooled crowd, paint
  const model = await world.loadModel('/character.glb'); // model.bounds is a three.js Box3
  world.add(new ParticleSystem([emitter({
    capacity: 2_000,
    spawn: [burst(2_000)],
    init: [lifetime(60), sphere({ radius: 20 })],
    render: [skeletalMeshes({ meshes: [model], limit: 2_000 })],
  })]));
  const statue = world.add(new StaticMesh(model)); // SkeletalMesh has the same two methods
  statue.paintSphere({ center: [0, 1, 0], radius: 0.5, color: '#ff0000' }); // returns how many vertices it reached
  statue.getVertexColors(); // LOD 0, all primitives in order: a Float32Array of linear RGBA
});
