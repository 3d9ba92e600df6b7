import {
  circle,
  color,
  colorOverLife,
  cone,
  curlNoise,
  cylinderModel,
  defineMaterial,
  emitter,
  frameOverLife,
  lifetime,
  lights,
  point,
  range,
  rate,
  rotation,
  StaticMesh,
  size,
  sizeOverLife,
  spin,
  sprites,
  wind,
} from 'twinloop/game';
import { FLIPBOOK, LAST_FRAME, puffFlipbook } from '../textures.js';
import type { Preset } from './preset.js';

const VENT: [number, number, number] = [-1.2, 0.35, 0];

export function smoke(): Preset {
  const puffs = sprites({ texture: puffFlipbook(), ...FLIPBOOK, depthFade: 0.5 });
  const plume = emitter({
    name: 'plume',
    capacity: 120,
    spawn: [rate(20)],
    init: [
      lifetime(range(3.5, 5)),
      cone({ center: VENT, radius: 0.05, angle: 0.2, speed: range(1.6, 2.4) }),
      size(range(0.8, 1.25)),
      rotation(range(-0.6, 0.6)),
      color(range('#b8b8c8', '#ffffff')),
    ],
    update: [
      wind([0.8, 0.45, 0], { grip: 0.9 }),
      curlNoise({ strength: 0.45, frequency: 0.6 }),
      spin(range(-0.25, 0.25)),
      frameOverLife([0, LAST_FRAME]),
      sizeOverLife([0.25, 1.1, 1.6, 2]),
      colorOverLife([
        [0, [3, 1.2, 0.6, 1]],
        [0.1, '#ff7a70'],
        [0.3, '#c078a8e0'],
        [0.6, '#7c80b8a0'],
        [1, '#48588800'],
      ]),
    ],
    render: [puffs],
  });
  const mist = emitter({
    name: 'mist',
    capacity: 24,
    spawn: [rate(3.5)],
    init: [lifetime(range(4, 6)), circle({ center: VENT, radius: 0.4, speed: range(0.3, 0.6) }), size(range(1.2, 1.8))],
    update: [
      wind([0.3, 0, 0], { grip: 0.2 }),
      spin(range(-0.2, 0.2)),
      frameOverLife([0, LAST_FRAME]),
      sizeOverLife([0.5, 1.4]),
      colorOverLife(['#ff907000', '#b078a050', '#6870a840', '#48588800']),
    ],
    render: [puffs],
  });
  const flare = emitter({
    name: 'flare',
    capacity: 8,
    spawn: [rate(20)],
    init: [lifetime(0.25), point({ center: VENT, speed: 0.3 }), size(range(0.2, 0.45)), color('#ff7050')],
    update: [colorOverLife(['#ffffff', '#ffffff00'])],
    render: [sprites({ blend: 'additive', order: 1 }), lights({ count: 1, intensity: 14 })],
  });
  const tin = defineMaterial({ name: 'props', color: '#485068', roughness: 0.5 });
  const canister = new StaticMesh(cylinderModel({ radius: 0.1, height: 0.3, material: tin }));
  canister.position.set(VENT[0], 0.15, VENT[2]);
  return {
    emitters: [plume, mist, flare],
    prewarm: 6,
    eye: [0, 2, 7],
    target: [0, 2, 0],
    sky: '#10152c',
    ambient: 0.7,
    props: [canister],
  };
}
