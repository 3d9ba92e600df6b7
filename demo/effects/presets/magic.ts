import {
  color,
  colorOverLife,
  curlNoise,
  drag,
  emitter,
  gravity,
  inheritVelocity,
  lifetime,
  lights,
  perDistance,
  range,
  rate,
  ribbons,
  rotation,
  size,
  sizeOverLife,
  sphere,
  spin,
  sprites,
  trails,
} from 'twinloop/game';
import { beamTexture, starTexture } from '../textures.js';
import type { Preset } from './preset.js';

export function magic(): Preset {
  const [beam, star] = [beamTexture(), starTexture()];
  const fading = colorOverLife(['#90e8ff', '#3880ff', '#b048ff', '#ff309000']);
  const ribbon = emitter({
    name: 'ribbon',
    capacity: 200,
    spawn: [rate(60)],
    init: [lifetime(2.8), size(0.6)],
    update: [curlNoise({ strength: 0.15 }), sizeOverLife([0.5, 1, 0.7, 0.1]), fading],
    render: [ribbons({ blend: 'additive', texture: beam })],
  });
  const wisps = emitter({
    name: 'wisps',
    capacity: 300,
    spawn: [perDistance(18)],
    init: [lifetime(range(0.8, 1.8)), sphere({ radius: 0.08, speed: 0.2 }), inheritVelocity(0.3), size(0.07)],
    update: [drag(1.5), curlNoise({ strength: 3.5, frequency: 1.2, octaves: 2 }), fading],
    render: [trails({ blend: 'additive', texture: beam, duration: 0.5, segments: 6 })],
  });
  const dust = emitter({
    name: 'dust',
    capacity: 700,
    spawn: [perDistance(45)],
    init: [
      lifetime(range(1, 2.6)),
      sphere({ radius: 0.12, speed: range(0, 0.7) }),
      size(range(0.08, 0.3)),
      color(range('#ffc850', '#90b0ff')),
    ],
    update: [gravity([0, -0.5, 0]), drag(1), sizeOverLife([0.3, 1, 0.3, 0.9, 0.2, 0.6, 0])],
    render: [sprites({ blend: 'additive', texture: star })],
  });
  const orb = emitter({
    name: 'orb',
    capacity: 8,
    space: 'local',
    spawn: [rate(8)],
    init: [lifetime(0.6), size(range(1.1, 1.7)), rotation(range(0, 6.3)), color('#80b8ff')],
    update: [spin(range(-2, 2)), colorOverLife(['#ffffff00', '#ffffff', '#ffffff00'])],
    render: [sprites({ blend: 'additive', texture: star }), lights({ count: 1, intensity: 9, color: '#6090ff' })],
  });
  return {
    emitters: [ribbon, wisps, dust, orb],
    // Prewarming does not move the system, so it would only pile particles up in one place.
    prewarm: 0,
    eye: [0, 2.8, 4.8],
    target: [0, 1.4, 0],
    sky: '#0c0820',
    ambient: 0.4,
    move: ({ position }, time) =>
      position.set(1.9 * Math.sin(time * 1.6), 1.7 + 0.8 * Math.sin(time * 3.2), 1.1 * Math.cos(time * 1.6)),
  };
}
