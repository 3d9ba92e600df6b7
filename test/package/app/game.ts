// game.ts, in the game worker
import {
  colorOverLife, cone, defineGame, drag, emitter, gravity, lifetime, ParticleSystem, range, rate, size, sizeOverLife,
  sprites,
} from 'twinloop/game';

const sparks = emitter({
  capacity: 160_000,
  spawn: [rate(100_000)],
  init: [lifetime(range(1, 2)), cone({ radius: 0.2, angle: 0.5, speed: range(4, 8) }), size(0.05)],
  update: [gravity([0, -9.8, 0]), drag(0.5), colorOverLife(['#ffd24d', '#ff1a0000']), sizeOverLife([1, 0.2])],
  render: [sprites({ blend: 'additive' })],
});

export default defineGame((world) => {
  world.camera.position.set(0, 2, 10);
  world.camera.lookAt(0, 1, 0);
  const fountain = world.add(new ParticleSystem([sparks]));
  world.onTick(() => world.lines.box(fountain.position, [1, 1, 1], { color: '#00ff00' }));
  return {
    moveTo(x: number) {
      fountain.position.x = x;
    },
  };
});
