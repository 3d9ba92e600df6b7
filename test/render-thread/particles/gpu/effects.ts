// Effects by name, each within a cube of 2 m round its system. Together they use every module that runs on the GPU.
import * as t from 'twinloop/game';

const { ATTRIBUTES, range, vec3 } = t;
const disc = (settings) => t.sprites({ softness: 0.3, blend: 'additive', ...settings });
const unlit = t.defineMaterial({ shading: 'unlit' });
const glass = t.defineMaterial({ shading: 'unlit', blend: 'transparent' });
const hooked = t.defineMaterial({ shading: 'unlit', surface: 'surface.color = surface.dynamic.rgb;' });
const brick = t.boxModel({ size: [1.5, 0.7, 0.7], material: unlit });
const cells = new t.Texture({
  pixels: Uint8Array.of(0, 0, 255, 255, 255, 255, 255, 255, 255, 0, 0, 255, 0, 255, 0, 255),
  width: 2,
  height: 2,
  magFilter: 'nearest',
  mipmaps: 'none',
});
const HEAT = t.attribute('*/ heat"\n#error', 0);
const AIMS = new t.Table([1, -1, 0.5, -0.7, 1]);
const spray = t.cone({ angle: 0.8, speed: range(1, 2), center: [0, -0.5, 0] });
const rain = [t.box({ size: [1.4, 0, 0.2], center: [0, 0.8, 0] }), t.velocity([0, -2, 0])];
const signOf = (p) => p.id.and(1).toFloat().mul(2).sub(1);
const here = { space: 'local' };
const colors = t.color(range('#f20', '#02f'));

/** A few dozen discs, but for what is asked. */
const effect = (init, update = [], options = {}) => ({
  capacity: 64,
  spawn: [t.rate(50)],
  init: [t.lifetime(range(0.5, 0.9)), t.size(0.14), colors, ...init],
  update,
  render: [disc()],
  ...options,
});

export const EFFECTS = {
  'point, drag': effect([t.point({ speed: 2 })], [t.drag(2)]),
  'sphere, attractor': effect([t.sphere({ radius: 0.9 })], [t.attractor({ strength: 2 })]),
  'hemisphere, wind': effect([t.hemisphere({ radius: 0.5 })], [t.wind([1, -1, 0])]),
  'circle, vortex': effect([t.circle({ radius: 0.6, axis: [0, 0, 1] })], [t.vortex({ axis: [0, 0, 1], pull: 1 })]),
  'torus, orbit': effect([t.torus({ radius: 0.6, axis: [0, 1, 1] })], [t.orbit({ speed: 3 })]),
  'line, noise': effect([t.line({ from: [-0.7, 0, 0], to: [0.7, 0, 0] })], [t.curlNoise({ strength: 2, octaves: 2 })]),
  'grid, burst, curves': effect(
    [t.grid({ columns: 5, rows: 1, layers: 4, spacing: 0.4 })],
    [t.sizeOverLife([0.5, 2, 1]), t.colorOverLife(['#fff', '#ff0', '#fff8'])],
    { spawn: [t.burst(20, { time: 0.2 })] },
  ),
  meshSurface: effect([t.meshSurface({ model: brick, speed: 0.2 })]),
  'gravity, speedLimit': effect([spray], [t.gravity([0, -3, 0]), t.speedLimit(1.2)]),
  'collidePlane, killSphere': effect(rain, [
    t.collidePlane({ ...here, center: [0, -0.2, 0], normal: [0.2, 1, 0], bounce: 0.6 }),
    t.killSphere({ ...here, radius: 0.3, center: [0.3, 0.2, 0] }),
  ]),
  'collideSphere, killBox': effect(rain, [
    t.collideSphere({ ...here, radius: 0.4 }),
    t.killBox({ ...here, center: [-0.6, 0, 0], size: 0.4 }),
  ]),
  'collideBox, killPlane': effect(rain, [
    t.collideBox({ ...here, size: 0.6 }),
    t.killPlane({ ...here, center: [0, -0.4, 0] }),
  ]),
  'a module and a parameter of our own': effect(
    [spray, t.initial(HEAT, range(0, 1))],
    [
      t.updateModule('*/ "wave"', (p, { time, dt, randomPerTick }) => {
        p.get(HEAT).assign(p.get(HEAT).add(randomPerTick().mul(dt)));
        p.velocity.assign(vec3(t.sin(time.mul(9).add(p.get(HEAT).mul(6))), t.float(t.parameter('*/ rise', 1.5)), 0));
      }),
    ],
  ),
  'a table that is read by the time': effect([
    t.initModule('aim', (p, { time }) => p.velocity.assign(vec3(AIMS.at(time.mul(5).toInt()), 1, 0))),
  ]),
  'a full emitter': effect([spray, t.lifetime(0.4)], [], { capacity: 9 }),
  'local space': effect([spray], [t.gravity([0, -1, 0])], here),
  'perDistance, inheritVelocity': effect([t.point({ speed: 0.6 }), t.inheritVelocity(0.5)], [], {
    spawn: [t.perDistance(100)],
  }),
  'sorted sprites': effect([t.sphere({ radius: 0.6 }), t.size(0.5)], [], { render: [t.sprites({ softness: 0 })] }),
  'spin, frameOverLife': effect(
    [spray, t.size(0.3), t.color('#fff'), t.rotation(1)],
    [t.spin(3), t.frameOverLife([0, 3])],
    {
      render: [t.sprites({ texture: cells, columns: 2, rows: 2 })],
    },
  ),
  'stretched sprites': effect([spray], [], { render: [disc({ facing: 'velocity', stretch: 0.2 })] }),
  'a material, everyTick': effect([spray], [t.everyTick(ATTRIBUTES.dynamic, (p) => t.vec4(p.progress, 1, 0, 0))], {
    render: [t.sprites({ material: hooked })],
  }),
  'meshes, faceVelocity': effect([spray], [t.faceVelocity({ upright: false })], {
    render: [t.meshes({ model: brick })],
  }),
  // The two windings are kept apart, since the GPU sorts each by itself.
  'mirrored meshes that blend': effect(
    [t.sphere({ radius: 0.3, center: (p) => vec3(0, signOf(p).mul(0.5), 0) }), t.size(0.3)],
    [],
    { render: [t.meshes({ model: brick, material: glass, scale: (p) => vec3(signOf(p), 1, 1) })] },
  ),
  'trails and sprites': effect([spray], [t.gravity([0, -2, 0])], {
    spawn: [t.rate(20)],
    render: [t.trails({ blend: 'additive', softness: 0, segments: 4 }), disc()],
  }),
};

/** It lies in the world, so its system must be at the origin. */
const hills = { heights: [0.2, -0.4, 0.1, -0.3, -0.6, -0.1, 0.2, -0.4, 0.1], width: 2, depth: 1, bounce: 0.5 };

const rocket = (options) => ({
  name: 'rocket',
  capacity: 4,
  spawn: [t.burst(1), t.burst(1, { time: 0.1 })],
  init: [t.lifetime(0.25), t.velocity((p) => [p.id.toFloat().mul(12).sub(6), 4, 0]), t.color('#0f0')],
  ...options,
});

// Its births are told apart by id alone, since the two back ends give a sub-emitter's particles different ones.
const sparks = (on = 'death') => ({
  capacity: 64,
  spawn: [t.fromEvents({ emitter: 'rocket', on, count: 4 })],
  init: [
    t.lifetime(0.6),
    t.size(0.3),
    t.velocity((p) => [p.id.and(1).toFloat().mul(4).sub(2), p.id.and(2).toFloat().mul(2).sub(2), 0]),
    t.color((_, { source }) => source.color),
  ],
  render: [disc()],
});

const falling = (update, options) => ({
  capacity: 4000,
  spawn: [t.rate(1500)],
  init: [
    t.lifetime(2),
    t.box({ size: [6, 0, 0.5], center: [0, 3, 0] }),
    t.velocity([0, -6, 0]),
    t.size(0.12),
    t.color('#00f'),
  ],
  update,
  render: [disc()],
  ...options,
});

/** Systems that tests use one at a time. */
export const SYSTEMS = {
  ...Object.fromEntries(Object.entries(EFFECTS).map(([name, options]) => [name, [options]])),
  hills: [effect(rain, [t.gravity(), t.collideHeightField(hills)])],
  fireworks: [rocket(), sparks()],
  'fireworks, listed backward': [sparks(), rocket()],
  'fireworks on impact': [
    rocket({ update: [t.collidePlane({ center: [0, 0.5, 0], normal: [0, -1, 0], kill: true })] }),
    sparks('collision'),
  ],
  shots: [{ ...effect([t.lifetime(5), t.velocity(t.parameter('aim', [0, 0, 0])), t.size(0.4)]), spawn: [] }],
  // Each steps into the place of the one before it, so all ticks look alike.
  march: [{ ...effect([t.lifetime(0.2), t.velocity([60, 0, 0]), t.color('#fff'), t.size(0.3)]), spawn: [t.rate(60)] }],
  puff: [{ ...effect([t.lifetime(0.5), t.point({ speed: 1 })]), spawn: [t.burst(30)] }],
  doomed: [{ capacity: 30, spawn: [t.burst(30)], init: rain, update: [t.killPlane()], render: [disc()] }],
  stars: [{ capacity: 40, spawn: [t.burst(40)], init: [t.sphere(), t.size(0.1)], render: [disc()] }],
  rain: [falling([t.collideDepth({ kill: true })])],
  hail: [falling([t.gravity(), t.collideDepth({ bounce: 0 })], { ...here, render: [t.sprites({ blend: 'masked' })] })],
  cloud: [
    {
      capacity: 5000,
      spawn: [t.burst(5000)],
      init: [t.sphere({ radius: 2 }), t.size(0.3), colors],
      render: [t.sprites({ softness: 0 })],
    },
  ],
};
