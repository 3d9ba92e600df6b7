import {
  attribute,
  CROWD_ATTRIBUTES,
  cos,
  crowdOf,
  emitter,
  faceVelocity,
  float,
  initial,
  initModule,
  lifetime,
  ParticleSystem,
  range,
  rate,
  sin,
  skeletalMeshes,
  updateModule,
  vec3,
  type World,
} from 'twinloop/game';
import { createCharacter } from '../../../demo/character/index.js';
import { defineOurs } from '../../harness/browser/ours.js';
import { VIEW, WALK } from './walkers.js';

const TURN = attribute('turn', 0);

const setOff = initModule('set off', (p) => {
  const heading = float(range(0, 2 * Math.PI));
  p.position.assign([range(-WALK.extent, WALK.extent), 0, range(-WALK.extent, WALK.extent)]);
  p.velocity.assign(vec3(sin(heading), 0, cos(heading)).mul(float(range(...WALK.speed))));
});

const steer = updateModule('steer', (p, { dt }) => {
  const angle = p.get(TURN).mul(dt);
  const { x, z } = p.velocity;
  p.velocity.assign([x.add(z.mul(angle)), 0, z.sub(x.mul(angle))]);
});

export function defineOurCrowd(note: string, pixelError?: number): void {
  defineOurs(async (world, size) => {
    if (pixelError !== undefined) world.detail.pixelError = pixelError;
    const crowd = await addCrowd(world, size);
    world.camera.position.set(...VIEW.position);
    world.camera.lookAt(VIEW.target);
    return { count: () => crowd.count, note };
  });
}

export async function addCrowd(world: World, size: number) {
  const model = await world.loadModel(await createCharacter());
  const [shortest, longest] = WALK.life;
  const walkers = emitter({
    capacity: Math.ceil(size * 1.2),
    spawn: [rate(size / ((shortest + longest) / 2))],
    init: [
      lifetime(range(...WALK.life)),
      setOff,
      initial(TURN, range(...WALK.turn)),
      initial(CROWD_ATTRIBUTES.animationIndex, range(0, WALK.clips.length)),
    ],
    update: [steer, faceVelocity()],
    render: [skeletalMeshes({ meshes: [model], animations: WALK.clips })],
  });
  return crowdOf(world.add(new ParticleSystem([walkers], { prewarm: longest })));
}
