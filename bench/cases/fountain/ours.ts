import {
  colorOverLife,
  cone,
  curlNoise,
  drag,
  emitter,
  gravity,
  lifetime,
  ParticleSystem,
  range,
  rate,
  size,
  sizeOverLife,
  sprites,
  type World,
} from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { DEFAULT_VIEW } from '../../peers/view.js';
import { FOUNTAIN, LEAD_IN, planSystems, type Variant } from './effect.js';

type Renderers = NonNullable<Parameters<typeof emitter>[0]['render']>;

export function defineOurFountain(variant: Variant = {}, render?: Renderers): void {
  defineOurs((world, count) => {
    addFountain(world, count, variant, render);
    world.camera.position.set(...DEFAULT_VIEW.position);
    world.camera.lookAt(...DEFAULT_VIEW.target);
    return { leadIn: LEAD_IN };
  });
}

export function addFountain(
  world: World,
  count: number,
  variant: Variant = {},
  render: Renderers = [sprites({ blend: variant.sorted ? 'transparent' : 'additive' })],
): void {
  const plan = planSystems(count, variant);
  const { radius, angle } = FOUNTAIN;
  const sparks = emitter({
    simulation: variant.gpu ? 'gpu' : 'cpu',
    capacity: plan.capacity,
    spawn: [rate(plan.rate)],
    init: [
      lifetime(range(...FOUNTAIN.life)),
      cone({ radius, angle, speed: range(...FOUNTAIN.speed) }),
      size(variant.spriteSize ?? FOUNTAIN.size),
    ],
    update: [
      gravity([0, FOUNTAIN.gravity, 0]),
      ...(variant.noise ? [curlNoise(FOUNTAIN.noise)] : []),
      drag(FOUNTAIN.drag),
      colorOverLife(['#ffd24d', '#ff1a0000']),
      sizeOverLife([1, FOUNTAIN.endScale]),
    ],
    render,
  });
  for (const position of plan.positions) world.add(new ParticleSystem([sparks])).position.set(...position);
}
