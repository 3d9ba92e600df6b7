import {
  cylinderModel,
  DirectionalLight,
  defineMaterial,
  HemisphereLight,
  type LineOptions,
  PointLight,
  planeModel,
  StaticMesh,
  torusModel,
  type World,
} from 'twinloop/game';
import { FIRST_LANE, LANE_WIDTH } from './parade.js';

const NIGHT = '#0b1128';
const MARKED_LANES = 12;
const RING_SIDES = 96;
const RIPPLE_SECONDS = 3;
export const SPOUT_HEIGHT = 0.9;

/** The night, the lights, the ground and the fountain's stonework. A `plain` ground has its light painted on. */
export function addScenery(world: World, plain: boolean): void {
  world.environment.background = NIGHT;
  world.environment.fog = { color: NIGHT, near: 22, far: 70 };
  world.add(new HemisphereLight({ color: '#8fa8ff', groundColor: '#2a2038', intensity: 1.2 }));
  const moon = { color: '#c4d4ff', intensity: 2.4, castShadow: !plain, shadowDistance: 35 };
  world.add(new DirectionalLight({ position: [-6, 10, 7], target: [0, 0, 0], ...moon }));
  world.add(new PointLight({ position: [0, 3, 0], color: '#ff9040', intensity: 130 }));

  const painted = defineMaterial({
    name: 'painted paving',
    shading: 'unlit',
    surface: `float squared = dot(surface.worldPosition, surface.worldPosition);
      surface.color = vec3(0.02, 0.028, 0.075) + vec3(2.4, 0.7, 0.2) / (squared + 10.0);`,
  });
  const paving = defineMaterial({ name: 'paving', color: '#3c4668', roughness: 0.9 });
  world.add(
    new StaticMesh(planeModel({ size: 300, material: plain ? painted : paving }), { castShadow: false }),
  ).rotation.x = -Math.PI / 2;
  const stone = paving.instance({ color: '#566080', roughness: 0.5 });
  const rim = world.add(new StaticMesh(torusModel({ radius: 2.2, tube: 0.22, material: stone })));
  rim.rotation.x = Math.PI / 2;
  rim.position.y = 0.1;
  const spout = world.add(new StaticMesh(cylinderModel({ radius: 0.3, height: SPOUT_HEIGHT, material: stone })));
  spout.position.y = SPOUT_HEIGHT / 2;

  // These travel once. The ripples and the box below are drawn afresh in every tick.
  for (let lane = FIRST_LANE; lane < MARKED_LANES; lane++) {
    const fading = 0.5 * (1 - lane / MARKED_LANES);
    drawRing(world, (lane + 0.5) * LANE_WIDTH, { color: [0.1, 0.6, 1, fading], thickness: 1.5, lifetime: Infinity });
  }
  world.onTick(() => {
    for (let ripple = 0; ripple < 3; ripple++) {
      const progress = (world.time / RIPPLE_SECONDS + ripple / 3) % 1;
      drawRing(world, 0.3 + 1.7 * progress, { color: [1, 0.5, 0.1, 1 - progress] });
    }
    world.lines.box(spout.position, [0.9, SPOUT_HEIGHT, 0.9], { color: '#6ff5ff' });
  });
}

function drawRing({ lines }: World, radius: number, options: LineOptions): void {
  const corner = (index: number) => {
    const angle = (index / RING_SIDES) * 2 * Math.PI;
    return [radius * Math.sin(angle), 0.04, radius * Math.cos(angle)];
  };
  for (let side = 0; side < RING_SIDES; side++) lines.line(corner(side), corner(side + 1), options);
}
