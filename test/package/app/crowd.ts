import { burst, defineGame, emitter, lifetime, ParticleSystem, skeletalMeshes, sphere } from 'twinloop/game';

export default defineGame(async (world) => {
  // inside an async defineGame callback: models, a pooled crowd, paint
  const model = await world.loadModel('/character.glb'); // model.bounds is a three.js Box3
  world.add(new ParticleSystem([emitter({
    capacity: 2_000,
    spawn: [burst(2_000)],
    init: [lifetime(60), sphere({ radius: 20 })],
    render: [skeletalMeshes({ meshes: [model], limit: 2_000 })],
  })]));
});
