import { burst, defineGame, emitter, lifetime, ParticleSystem, rate, sprites } from 'twinloop/game';

/** A set-up that takes a model and an emitter's settings from the page. */
export default defineGame(async (world, { model, capacity = 10, perSecond = 1 }) => {
  if (model) await world.loadModel(model);
  const spawn = [rate(perSecond), burst(1)];
  world.add(new ParticleSystem([emitter({ capacity, spawn, init: [lifetime(1)], render: [sprites()] })]));
});
