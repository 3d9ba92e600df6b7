// game.ts, in the game worker
import { cone, defineGame, emitter, gravity, lifetime, ParticleSystem, range, rate, size, sprites } from 'twinloop/game';

const sparks = emitter({
  capacity: 160_000,
  spawn: [rate(100_000)],
  init: [lifetime(range(1, 2)), cone({ radius: 0.2, angle: 0.5, speed: range(4, 8) }), size(0.05)],
  update: [gravity()],
  render: [sprites({ blend: 'additive' })],
});

export default defineGame((world) => {
  world.camera.position.set(0, 2, 10);
  world.camera.lookAt(0, 1, 0);
  const fountain = world.add(new ParticleSystem([sparks]));
  return {
    moveTo(x: number) {
      fountain.position.x = x;
    },
  };
});
