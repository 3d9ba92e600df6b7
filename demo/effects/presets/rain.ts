import {
  box,
  burst,
  collidePlane,
  color,
  colorOverLife,
  cone,
  cylinderModel,
  defineMaterial,
  emitter,
  fromEvents,
  gradient,
  gravity,
  lifetime,
  lights,
  point,
  range,
  rate,
  StaticMesh,
  size,
  sizeOverLife,
  sphereModel,
  sprites,
  vec3,
  velocity,
} from 'twinloop/game';
import { ringTexture } from '../textures.js';
import type { Preset } from './preset.js';

const LAMP = [0, 2.6, 0];

export function rain(): Preset {
  const lamplight = colorOverLife(
    gradient(
      [
        [0.5, [2.5, 1.7, 0.8, 1]],
        [2.2, '#d8c8b0b0'],
        [4, '#88a8e070'],
        [7, '#6888c828'],
      ],
      { over: (p) => p.position.sub(vec3(LAMP)).length() },
    ),
  );
  const drops = emitter({
    name: 'drops',
    capacity: 1200,
    spawn: [rate(1100)],
    init: [
      lifetime(2),
      box({ center: [-0.9, 6, 0], size: [12, 0, 9] }),
      velocity(range([1.2, -10, 0], [1.6, -8, 0])),
      size(0.02),
    ],
    update: [collidePlane({ kill: true, margin: 0.01 }), lamplight],
    render: [sprites({ blend: 'additive', facing: 'velocity', stretch: 0.035 })],
  });
  const splashes = emitter({
    name: 'splashes',
    capacity: 1500,
    spawn: [fromEvents({ emitter: 'drops', on: 'collision', count: 3 })],
    init: [lifetime(range(0.2, 0.35)), cone({ angle: 0.7, speed: range(0.9, 1.8) }), size(range(0.018, 0.035))],
    update: [gravity(), lamplight],
    render: [sprites({ blend: 'additive', facing: 'velocity', stretch: 0.015 })],
  });
  const ripples = emitter({
    name: 'ripples',
    capacity: 900,
    spawn: [fromEvents({ emitter: 'drops', on: 'collision' })],
    init: [lifetime(range(0.4, 0.8)), size(range(0.2, 0.5))],
    update: [sizeOverLife([0.1, 0.7, 1]), colorOverLife(['#ffffff', '#ffffff00']), lamplight],
    render: [sprites({ blend: 'additive', facing: 'plane', texture: ringTexture() })],
  });
  const lamp = emitter({
    name: 'lamp',
    capacity: 1,
    spawn: [burst(1)],
    init: [point({ center: LAMP }), size(2.4), color('#ffb06860')],
    render: [sprites({ blend: 'additive', depthFade: 0.3 }), lights({ count: 1, intensity: 90 })],
  });
  const iron = defineMaterial({ name: 'props', color: '#181c28', roughness: 0.4 });
  const post = new StaticMesh(cylinderModel({ radius: 0.04, height: LAMP[1], material: iron }));
  post.position.y = LAMP[1] / 2;
  const globe = new StaticMesh(sphereModel({ radius: 0.17, material: iron.instance({ emissive: '#fff0d0' }) }));
  globe.position.fromArray(LAMP);
  return {
    emitters: [drops, splashes, ripples, lamp],
    prewarm: 2,
    eye: [0, 2.2, 6.5],
    target: [0, 1.2, 0],
    sky: '#0c1426',
    ambient: 0.5,
    props: [post, globe],
  };
}
