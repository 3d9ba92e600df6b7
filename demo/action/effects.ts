import {
  circle,
  color,
  colorOverLife,
  cone,
  drag,
  emitter,
  gravity,
  lifetime,
  ParticleSystem,
  perDistance,
  point,
  range,
  rate,
  size,
  sizeOverLife,
  sprites,
} from 'twinloop/game';

const glow = sprites({ blend: 'additive' });

const flame = emitter({
  capacity: 60,
  spawn: [rate(45)],
  init: [lifetime(range(0.5, 0.9)), cone({ radius: 0.22, angle: 0.1, speed: range(0.5, 1.2) }), size(range(0.4, 0.65))],
  update: [gravity([0, 1.2, 0]), sizeOverLife([1, 0.7, 0.1]), colorOverLife(['#ffb050', '#ff5a14c0', '#c0102000'])],
  render: [glow],
});

const trail = emitter({
  capacity: 400,
  spawn: [perDistance(30)],
  init: [lifetime(0.22), size(0.24)],
  update: [sizeOverLife([1, 0.2]), colorOverLife(['#8ff0ffb0', '#3060ff00'])],
  render: [glow],
});

const sparks = emitter({
  name: 'sparks',
  capacity: 600,
  init: [lifetime(range(0.2, 0.6)), point({ speed: range(2, 8) }), size(range(0.05, 0.12)), color('#ffd27a')],
  update: [gravity(), drag(3), sizeOverLife([1, 0.3])],
  render: [glow],
});

const dust = emitter({
  name: 'dust',
  capacity: 100,
  init: [lifetime(0.45), circle({ radius: 0.15, speed: 0.8 }), size(0.25)],
  update: [gravity([0, 1.5, 0]), drag(3), sizeOverLife([0.6, 1.8]), colorOverLife(['#b0a8d040', '#b0a8d000'])],
  render: [glow],
});

const shockwave = emitter({
  name: 'shockwave',
  capacity: 300,
  init: [lifetime(0.35), circle({ radius: 0.2, thickness: 0, speed: 9 }), size(0.35)],
  update: [drag(4), colorOverLife(['#8ff0ff', '#3060ff00'])],
  render: [glow],
});

export const createFlame = () => new ParticleSystem([flame], { prewarm: 1 });
export const createTrail = () => new ParticleSystem([trail]);
/** Game code spawns its `sparks`, `dust` and `shockwave`. */
export const createImpacts = () => new ParticleSystem([sparks, dust, shockwave]);
