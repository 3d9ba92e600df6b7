// Times each particle module on the game thread, in a world that is stepped by hand: npx tsx bench/particle-modules.ts
import { TorusKnotGeometry } from 'three';
import {
  attractor,
  box,
  burst,
  circle,
  collideBox,
  collideHeightField,
  collideMesh,
  collidePlane,
  collideSphere,
  colorOverLife,
  cone,
  createModel,
  createWorld,
  curlNoise,
  drag,
  type EmitterOptions,
  emitter,
  faceVelocity,
  frameOverLife,
  gravity,
  grid,
  hemisphere,
  type InitModule,
  killBox,
  killPlane,
  killSphere,
  lifetime,
  line,
  meshSurface,
  orbit,
  ParticleSystem,
  point,
  range,
  rate,
  separation,
  sizeOverLife,
  speedLimit,
  sphere,
  spin,
  sprites,
  torus,
  type UpdateModule,
  vortex,
  wind,
} from 'twinloop/game';

const SIZES = [1_000, 100_000];
const WARM_UP_MS = 100;
const TIMED_MS = 100;

const knot = createModel(new TorusKnotGeometry(10, 3, 256, 32));
const heights = Float32Array.from({ length: 256 ** 2 }, (_, index) => Math.sin(index / 9) * Math.cos(index / 2000) * 2);

const SHAPES: InitModule[] = [
  point(),
  sphere(),
  hemisphere(),
  circle(),
  cone(),
  box(),
  torus(),
  line(),
  grid(),
  meshSurface({ model: knot }),
];

const UPDATES: UpdateModule[] = [
  ...[gravity(), drag(1), wind([1, 0, 0]), curlNoise(), vortex(), attractor(), orbit(), speedLimit(2)],
  ...[
    colorOverLife(['#fff', '#f80', '#0000']),
    sizeOverLife([0, 1, 0]),
    spin(1),
    frameOverLife([0, 15]),
    faceVelocity(),
  ],
  ...[
    killPlane({ center: [0, -99, 0] }),
    killSphere(),
    killBox(),
    collidePlane(),
    collideSphere({ radius: 9 }),
    collideBox({ size: 9 }),
  ],
  ...[collideHeightField({ heights, width: 40 }), collideMesh({ model: knot }), separation()],
];

/** The median time of a tick, in microseconds. */
function time(options: EmitterOptions): number {
  const world = createWorld();
  world.add(new ParticleSystem([emitter({ ...options, render: [sprites({ blend: 'additive' })] })]));
  const ticksWithin = (milliseconds: number) => {
    const times: number[] = [];
    for (const end = performance.now() + milliseconds; times.length < 5 || performance.now() < end; ) {
      const start = performance.now();
      world.step();
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b);
  };
  ticksWithin(WARM_UP_MS);
  const times = ticksWithin(TIMED_MS);
  return Math.round(times[times.length >> 1] * 1000);
}

/** Every particle is born in the tick that is timed, and dies in the next. */
const births = (shape: InitModule, size: number) =>
  time({ capacity: size, spawn: [rate(size * 60)], init: [lifetime(1 / 60), shape] });

/** Particles drift through a box of 30 metres round the colliders. */
const updates = (modules: UpdateModule[], size: number) =>
  time({
    capacity: size,
    spawn: [burst(size), rate(size)],
    init: [lifetime(range(1, 2)), box({ size: 30 }), point({ speed: 3 })],
    update: modules,
  });

const row = (measure: (size: number) => number) =>
  Object.fromEntries(SIZES.map((size) => [`µs at ${size}`, measure(size)]));

console.table({
  'no module': row((size) => updates([], size)),
  ...Object.fromEntries(UPDATES.map((module) => [module.name, row((size) => updates([module], size))])),
  ...Object.fromEntries(SHAPES.map((shape) => [`births from ${shape.name}`, row((size) => births(shape, size))])),
});
