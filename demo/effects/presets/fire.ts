import {
  attractor,
  colorOverLife,
  cone,
  curlNoise,
  cylinderModel,
  defineMaterial,
  emitter,
  frameOverLife,
  gravity,
  lifetime,
  lights,
  type Model,
  range,
  rate,
  rotation,
  StaticMesh,
  size,
  sizeOverLife,
  sphere,
  sphereModel,
  spin,
  sprites,
  wind,
} from 'twinloop/game';
import { FLIPBOOK, flameFlipbook, LAST_FRAME, puffFlipbook } from '../textures.js';
import type { Preset } from './preset.js';

const LOGS = 6;
const STONES = 13;

export function fire(): Preset {
  const flames = emitter({
    name: 'flames',
    capacity: 100,
    spawn: [rate(55)],
    init: [
      lifetime(range(0.7, 1.25)),
      cone({ center: [0, 0.35, 0], radius: 0.45, angle: 0.05, speed: range(0.2, 0.7) }),
      size(range(0.7, 1.15)),
      rotation(range(-0.3, 0.3)),
    ],
    update: [
      gravity([0, 2, 0]),
      attractor({ center: [0, 2, 0], strength: 0.9 }),
      curlNoise({ strength: 0.9, frequency: 0.9, evolution: 1 }),
      frameOverLife([0, LAST_FRAME]),
      sizeOverLife([0.6, 1, 0.9, 0.5]),
      colorOverLife(['#ffc66000', '#ff902860', '#ff6a1480', '#f0400c78', '#90100000']),
    ],
    render: [
      sprites({ blend: 'additive', texture: flameFlipbook(), ...FLIPBOOK, depthFade: 0.15, order: 1 }),
      lights({ count: 2, intensity: 9, color: '#ff8a38' }),
    ],
  });
  const embers = emitter({
    name: 'embers',
    capacity: 200,
    spawn: [rate(45)],
    init: [
      lifetime(range(1, 3)),
      cone({ center: [0, 0.4, 0], radius: 0.4, angle: 0.4, speed: range(0.8, 2.2) }),
      size(range(0.02, 0.045)),
    ],
    update: [
      wind([0.2, 1.2, 0]),
      curlNoise({ strength: 2.5, frequency: 0.9, evolution: 0.5 }),
      colorOverLife(['#ffd070', '#ff8020', '#ff200000']),
    ],
    render: [sprites({ blend: 'additive', facing: 'velocity', stretch: 0.04, order: 1 })],
  });
  const soot = emitter({
    name: 'soot',
    capacity: 20,
    spawn: [rate(4)],
    init: [lifetime(range(3, 4)), sphere({ center: [0, 1.4, 0], radius: 0.2 }), rotation(range(0, 6.3))],
    update: [
      wind([0.2, 0.8, 0], { grip: 2 }),
      spin(range(-0.5, 0.5)),
      frameOverLife([0, LAST_FRAME]),
      sizeOverLife([0.8, 2.4]),
      colorOverLife(['#a0481800', '#54382e70', '#302c3450', '#24243000']),
    ],
    render: [sprites({ texture: puffFlipbook(), ...FLIPBOOK })],
  });
  return {
    emitters: [flames, embers, soot],
    prewarm: 4,
    eye: [0, 2, 5],
    target: [0, 1.25, 0],
    sky: '#080a16',
    ambient: 0.35,
    props: hearth(),
  };
}

function hearth(): StaticMesh[] {
  const wood = defineMaterial({ name: 'props', color: '#3a2418', roughness: 0.9 });
  const log = cylinderModel({ radius: 0.075, height: 1, segments: 10, material: wood });
  const stone = sphereModel({ radius: 0.2, segments: 8, material: wood.instance({ color: '#5c5860' }) });
  const around = (model: Model, count: number, radius: number, height: number, lean: number) =>
    Array.from({ length: count }, (_, index) => {
      const mesh = new StaticMesh(model);
      const angle = (index / count) * 2 * Math.PI + 0.3;
      mesh.position.set(radius * Math.cos(angle), height, -radius * Math.sin(angle));
      mesh.rotation.set(0, angle, lean);
      mesh.scale.setScalar(1 + 0.15 * Math.sin(index * 2.4));
      return mesh;
    });
  return [...around(log, LOGS, 0.33, 0.22, 1.05), ...around(stone, STONES, 0.92, 0.02, 0.4)];
}
