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
} from 'twinloop/game';
import { defineOurs } from '../../harness/browser/ours.js';
import { DEFAULT_VIEW } from '../../peers/view.js';
import { FOUNTAIN, LEAD_IN, planSystems, type Variant } from './effect.js';

export function defineOurFountain(
  variant: Variant = {},
  render = [sprites({ blend: variant.sorted ? 'alpha' : 'additive' })],
): void {
  defineOurs((world, count) => {
    const plan = planSystems(count, variant);
    const { radius, angle } = FOUNTAIN;
    const sparks = emitter({
      capacity: plan.capacity,
      spawn: [rate(plan.rate)],
      init: [
        lifetime(range(...FOUNTAIN.life)),
        cone({ radius, angle, speed: range(...FOUNTAIN.speed) }),
        size(FOUNTAIN.size),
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
    world.camera.position.set(...DEFAULT_VIEW.position);
    world.camera.lookAt(...DEFAULT_VIEW.target);
    for (const position of plan.positions) world.add(new ParticleSystem([sparks])).position.set(...position);
    return { leadIn: LEAD_IN };
  });
}
