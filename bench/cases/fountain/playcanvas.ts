import {
  BLEND_ADDITIVEALPHA,
  BLEND_NORMAL,
  Curve,
  CurveSet,
  EMITTERSHAPE_SPHERE,
  Entity,
  PARTICLESORT_DISTANCE,
  PARTICLESORT_NONE,
} from 'playcanvas';
import { definePeer } from '../../harness/browser/peer.js';
import { createPlayCanvas } from '../../peers/playcanvas.js';
import { FOUNTAIN, MEAN_LIFE, planSystems, type Variant } from './effect.js';

/** An emitter cannot hold more particles than a texture is wide. */
const LARGEST_EMITTER = 5000;

export function definePlayCanvasFountain(variant: Variant = {}): void {
  definePeer((canvas, size) => {
    const { app, render } = createPlayCanvas(canvas);
    Object.assign(app.graphicsDevice, { forceCpuParticles: true });
    const plan = planSystems(size, variant, LARGEST_EMITTER);
    const [birth, death] = FOUNTAIN.colors;
    const entities = plan.positions.map((position) => {
      const entity = new Entity();
      entity.setPosition(...position);
      app.root.addChild(entity);
      entity.addComponent('particlesystem', {
        numParticles: Math.round(plan.live),
        lifetime: MEAN_LIFE,
        rate: 1 / plan.rate,
        rate2: 1 / plan.rate,
        preWarm: true,
        emitterShape: EMITTERSHAPE_SPHERE,
        emitterRadius: FOUNTAIN.radius,
        initialVelocity: 0,
        velocityGraph: velocityOverLife(FOUNTAIN.speed[0], -1),
        velocityGraph2: velocityOverLife(FOUNTAIN.speed[1], 1),
        colorGraph: new CurveSet(birth.map((channel, at) => [0, channel, 1, death[at]])),
        alphaGraph: new Curve([0, 1, 1, 0]),
        // Its scale is half a sprite's side.
        scaleGraph: new Curve([0, FOUNTAIN.size / 2, 1, (FOUNTAIN.size / 2) * FOUNTAIN.endScale]),
        blendType: variant.sorted ? BLEND_NORMAL : BLEND_ADDITIVEALPHA,
        sort: variant.sorted ? PARTICLESORT_DISTANCE : PARTICLESORT_NONE,
      });
      return entity;
    });
    const sorting = variant.sorted ? ', each sorted by itself' : '';
    return {
      frame: render,
      count: () => entities.reduce((sum, entity) => sum + countLive(entity), 0),
      note: `${entities.length} emitters on the CPU${sorting}; one lifetime, and velocity curves in place of forces`,
    };
  });
}

/** It has no forces, so this is what gravity and drag make of a speed at one edge of the cone. */
function velocityOverLife(speed: number, side: number): CurveSet {
  const kept = Math.exp(-FOUNTAIN.drag * MEAN_LIFE);
  const outward = side * FOUNTAIN.speed[0] * Math.sin(FOUNTAIN.angle);
  const across = [0, outward, 1, outward * kept];
  return new CurveSet([across, [0, speed, 1, speed * kept + (FOUNTAIN.gravity / FOUNTAIN.drag) * (1 - kept)], across]);
}

/** It keeps no count. A particle's age is the fourth number of its texel in the second row of the emitter's state. */
function countLive({ particlesystem }: Entity): number {
  const { particleTex, numParticles, numParticlesPot } = Object(particlesystem?.emitter);
  let live = 0;
  for (let at = 0; at < numParticles; at++) if (particleTex[(numParticlesPot + at) * 4 + 3] > 0) live++;
  return live;
}
