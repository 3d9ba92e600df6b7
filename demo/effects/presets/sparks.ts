import {
  boxModel,
  burst,
  collidePlane,
  collideSphere,
  color,
  colorOverLife,
  cone,
  curve,
  defineMaterial,
  drag,
  emitter,
  fromEvents,
  gravity,
  hemisphere,
  lifetime,
  lights,
  meshes,
  point,
  range,
  rate,
  rotation,
  StaticMesh,
  size,
  sizeOverLife,
  sphereModel,
  spin,
  sprites,
  trails,
  velocity,
} from 'twinloop/game';
import { starTexture } from '../textures.js';
import type { Preset } from './preset.js';

const TORCH = [-1.6, 2, 0];
const BALL = { center: [0.5, 0.6, 0], radius: 0.6 };

export function sparks(): Preset {
  const cooling = colorOverLife(['#ffe8b0', '#ffb040', '#ff8020', '#ff4810', '#c0100000']);
  const shower = emitter({
    name: 'sparks',
    capacity: 750,
    spawn: [rate(260), burst(50, { cycles: Infinity, interval: 1.3 })],
    init: [
      lifetime(range(1, 2.2)),
      cone({ center: TORCH, axis: [1, 0.25, 0], angle: 0.3, speed: range(2.6, 5.2) }),
      size(range(0.025, 0.05)),
    ],
    update: [
      gravity(),
      drag(0.3),
      collideSphere({ ...BALL, bounce: range(0.3, 0.7) }),
      collidePlane({ bounce: range(0.25, 0.55), margin: 0.02 }),
      cooling,
    ],
    render: [
      trails({ blend: 'additive', duration: 0.1, segments: 4 }),
      lights({ count: 2, intensity: curve([3, 1.5, 0, 0]) }),
    ],
  });
  const splinters = emitter({
    name: 'splinters',
    capacity: 750,
    spawn: [fromEvents({ emitter: 'sparks', on: 'collision', count: 1 })],
    init: [
      lifetime(range(0.1, 0.4)),
      hemisphere({ radius: 0, speed: range(0.5, 2) }),
      size(0.025),
      color((_, { source }) => source.color),
    ],
    update: [gravity(), colorOverLife(['#ffffff', '#ff604000'])],
    render: [sprites({ blend: 'additive', facing: 'velocity', stretch: 0.03 })],
  });
  const slag = emitter({
    name: 'slag',
    capacity: 60,
    spawn: [rate(6)],
    init: [
      lifetime(range(4, 6)),
      point({ center: TORCH, speed: 1 }),
      velocity([1.6, 1, 0.4]),
      size(range(0.03, 0.07)),
      rotation(range(0, 6.3)),
    ],
    update: [
      gravity(),
      collideSphere({ ...BALL, margin: 0.03 }),
      collidePlane({ bounce: 0.4, friction: 0.6, margin: 0.03 }),
      spin((p) => p.speed.mul(5)),
      colorOverLife(['#ffc060', '#ff4a10', '#80140a', '#201418']),
      sizeOverLife([
        [0.85, 1],
        [1, 0],
      ]),
    ],
    render: [
      meshes({
        model: boxModel({ size: [1, 0.6, 0.8] }),
        material: defineMaterial({ name: 'slag', shading: 'unlit' }),
        spinAxis: range(-1, 1),
      }),
    ],
  });
  const glare = emitter({
    name: 'glare',
    capacity: 8,
    spawn: [rate(30)],
    init: [lifetime(0.12), point({ center: TORCH }), size(range(0.5, 1.3)), rotation(range(0, 6.3)), color('#d8e0ff')],
    render: [
      sprites({ blend: 'additive', texture: starTexture() }),
      lights({ count: 1, intensity: range(5, 9), color: '#ffb878' }),
    ],
  });
  const steel = defineMaterial({ name: 'props', color: '#68708c', roughness: 0.35 });
  const ball = new StaticMesh(sphereModel({ radius: BALL.radius, material: steel }));
  ball.position.fromArray(BALL.center);
  return {
    emitters: [shower, splinters, slag, glare],
    prewarm: 5,
    eye: [0.3, 2.1, 4.8],
    target: [0.3, 0.9, 0],
    sky: '#090b16',
    ambient: 0.35,
    props: [ball],
  };
}
