import { Plane, Vector3 } from 'three';
import {
  attractor,
  color,
  colorOverLife,
  cos,
  defineGame,
  drag,
  emitter,
  float,
  gradient,
  initModule,
  lifetime,
  OrbitControls,
  orbit,
  ParticleSystem,
  parameter,
  range,
  rate,
  sin,
  size,
  sphere,
  sprites,
  vec3,
} from 'twinloop/game';
import { keepInView } from '../shared/framing.js';

const MOST_STARS = 600_000;
/** How many times as many the GPU may be given. */
const GPU_FACTOR = 3;
const LIFE = 3;
const RADIUS = 9;
const SPIN = 0.15;

// A module of your own is compiled with the built-in ones.
const alongArms = initModule('alongArms', (p, { random, time }) => {
  const out = random().mul(random().mix(1, 0.6));
  const arm = random()
    .mul(3)
    .floor()
    .mul((2 * Math.PI) / 3);
  const stray = random().sub(0.5).mul(random()).mul(random()).mul(4);
  const angle = arm.add(stray).sub(out.mul(5)).add(time.mul(SPIN));
  const onArm = vec3(sin(angle), 0, cos(angle)).mul(out.mul(RADIUS));
  p.position.assign(p.position.mul(random()).add(onArm));
});

const onCpu = emitter({
  capacity: MOST_STARS,
  spawn: [rate(parameter('rate', 4000))],
  init: [
    lifetime(range(LIFE * 0.6, LIFE * 1.4)),
    sphere({ radius: 0.7 }),
    alongArms,
    size((_, { random }) =>
      random()
        .mul(random())
        .add(0.5)
        .mul(float(parameter('size', 0.1))),
    ),
    color(
      gradient(
        [
          [0, '#c8803a'],
          [2, '#ff6a70'],
          [4.5, '#8a5cff'],
          [RADIUS, '#2aa8ff'],
        ],
        { over: (p) => p.position.length() },
      ),
    ),
  ],
  update: [
    orbit({ speed: SPIN }),
    attractor({ center: parameter('hand', [0, 0, 0]), strength: parameter('pull', 0), radius: 4 }),
    drag(0.6),
    colorOverLife(['#fff0', '#fffa', '#fffa', '#fff0']),
  ],
  render: [sprites({ blend: 'additive' })],
});

const onGpu = onCpu.with({ simulation: 'gpu', capacity: MOST_STARS * GPU_FACTOR });

export default defineGame((world) => {
  world.environment.background = '#04050e';
  world.camera.position.set(0, 10, 13);
  world.add(new OrbitControls({ target: [0, -1, 0], minDistance: 3, maxDistance: 40 }));
  keepInView(world, 1.2);
  let galaxy = world.add(new ParticleSystem([onCpu], { prewarm: LIFE }));
  let load = 0;
  // More stars are finer ones, so the galaxy stays as bright.
  const applyLoad = () => {
    const share = galaxy.emitter().definition === onGpu ? load * GPU_FACTOR ** load : load;
    galaxy.setParameter('rate', (MOST_STARS / LIFE) * share);
    galaxy.setParameter('size', 0.024 / share ** 0.45);
  };

  const disc = new Plane(new Vector3(0, 1, 0));
  const hand = new Vector3();
  world.onTick(() => {
    const { pointer } = world.input;
    const onDisc = pointer && world.camera.rayThrough(pointer.x, pointer.y).intersectPlane(disc, hand);
    galaxy.setParameter('hand', hand);
    galaxy.setParameter('pull', onDisc ? 9 : 0);
  });

  return {
    setLoad(next: number) {
      load = next;
      applyLoad();
    },
    simulateOnGpu(isOn: boolean) {
      world.remove(galaxy);
      galaxy = world.add(new ParticleSystem([isOn ? onGpu : onCpu], { prewarm: LIFE }));
      applyLoad();
    },
  };
});
