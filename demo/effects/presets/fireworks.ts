import {
  color,
  colorOverLife,
  cone,
  curlNoise,
  drag,
  emitter,
  fromEvents,
  gradient,
  gravity,
  inheritVelocity,
  lifetime,
  lights,
  point,
  range,
  rate,
  size,
  sizeOverLife,
  sprites,
  trails,
} from 'twinloop/game';
import { beamTexture, starTexture } from '../textures.js';
import type { Preset } from './preset.js';

const SHELL_COLORS = ['#ff3050', '#ffb030', '#40ff90', '#30a0ff', '#d050ff'];

export function fireworks(): Preset {
  const beam = beamTexture();
  const inheritColor = color((_, { source }) => source.color);
  const rockets = emitter({
    name: 'rockets',
    capacity: 10,
    spawn: [rate(2.4)],
    init: [
      lifetime(range(1.1, 1.5)),
      cone({ radius: 3, angle: 0.36, speed: range(13, 16) }),
      size(0.35),
      // Steps of the golden ratio keep each shell's colour far from the last one's.
      color(gradient(SHELL_COLORS, { over: (p) => p.id.toFloat().mul(0.618).fract() })),
    ],
    update: [gravity(), curlNoise({ strength: 4 })],
    render: [trails({ blend: 'additive', texture: beam, duration: 0.4 })],
  });
  const stars = emitter({
    name: 'stars',
    capacity: 1000,
    spawn: [fromEvents({ emitter: 'rockets', on: 'death', count: 130 })],
    init: [
      lifetime(range(1.6, 2.3)),
      point({ speed: range(8.5, 10.5) }),
      inheritVelocity(0.2),
      size(0.3),
      inheritColor,
    ],
    update: [
      drag(1.8),
      gravity([0, -1.8, 0]),
      colorOverLife([[4, 4, 4], [1.5, 1.5, 1.5], '#ffffff', '#ffffffe0', '#ffffff00']),
      sizeOverLife([1, 0.6]),
    ],
    render: [trails({ blend: 'additive', texture: beam, duration: 0.7, segments: 5, tailWidth: 0.4 })],
  });
  const glitter = emitter({
    name: 'glitter',
    capacity: 1000,
    spawn: [fromEvents({ emitter: 'stars', on: 'death', count: 1 })],
    init: [lifetime(range(0.3, 1)), point({ speed: 0.6 }), inheritVelocity(), size(range(0.3, 0.7))],
    update: [gravity([0, -1, 0]), colorOverLife(['#fff0c0', '#ffc06040', '#ffb050', '#ff802000'])],
    render: [sprites({ blend: 'additive', texture: starTexture() })],
  });
  const flashes = emitter({
    name: 'flashes',
    capacity: 10,
    spawn: [fromEvents({ emitter: 'rockets', on: 'death' })],
    init: [lifetime(1.2), size(7), inheritColor],
    update: [colorOverLife(['#ffffff50', '#ffffff18', '#ffffff08', '#ffffff00'])],
    render: [sprites({ blend: 'additive' }), lights({ count: 3, intensity: 1800 })],
  });
  return {
    emitters: [rockets, stars, glitter, flashes],
    prewarm: 4,
    eye: [0, 4, 23],
    target: [0, 8.5, 0],
    sky: '#070918',
    ambient: 0.25,
  };
}
