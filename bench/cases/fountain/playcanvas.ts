import {
  BLEND_ADDITIVEALPHA,
  BLEND_NORMAL,
  CURVE_LINEAR,
  Curve,
  CurveSet,
  EMITTERSHAPE_SPHERE,
  Entity,
  PARTICLESORT_DISTANCE,
  PARTICLESORT_NONE,
  PIXELFORMAT_SRGBA8,
  Texture,
} from 'playcanvas';
import { definePeer } from '../../harness/browser/peer.js';
import { createPlayCanvas } from '../../peers/playcanvas.js';
import { createSpark, FOUNTAIN, MEAN_LIFE, planSystems, SPARK_SIDE, type Variant } from './effect.js';

/** On the CPU. On the GPU it is best to fill each, and one holds as many particles as a texture is wide. */
const LARGEST_EMITTER = 5000;

export function definePlayCanvasFountain(variant: Variant = {}, place: 'CPU' | 'GPU' = 'CPU'): void {
  definePeer((canvas, size) => {
    const { app, render } = createPlayCanvas(canvas);
    const device = Object.assign(app.graphicsDevice, { forceCpuParticles: place === 'CPU' });
    const plan = planSystems(size, variant, place === 'CPU' ? LARGEST_EMITTER : device.maxTextureSize);
    const spark = { width: SPARK_SIDE, height: SPARK_SIDE, levels: [createSpark()], mipmaps: false };
    const colorMap = new Texture(device, { ...spark, format: PIXELFORMAT_SRGBA8 });
    const [birth, death] = FOUNTAIN.colors;
    const halfSide = (variant.spriteSize ?? FOUNTAIN.size) / 2;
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
        colorMap,
        emitterShape: EMITTERSHAPE_SPHERE,
        emitterRadius: FOUNTAIN.radius,
        initialVelocity: 0,
        velocityGraph: velocityOverLife(FOUNTAIN.speed[0], -1),
        velocityGraph2: velocityOverLife(FOUNTAIN.speed[1], 1),
        colorGraph: linear(new CurveSet(birth.map((channel, at) => [0, channel, 1, death[at]]))),
        alphaGraph: linear(new Curve([0, 1, 1, 0])),
        // Its scale is half a sprite's side.
        scaleGraph: linear(new Curve([0, halfSide, 1, halfSide * FOUNTAIN.endScale])),
        blendType: variant.sorted ? BLEND_NORMAL : BLEND_ADDITIVEALPHA,
        sort: variant.sorted ? PARTICLESORT_DISTANCE : PARTICLESORT_NONE,
      });
      return entity;
    });
    const sorting = variant.sorted ? ', each sorted by itself' : '';
    return {
      frame: render,
      count: async () => (await Promise.all(entities.map(countLive))).reduce((sum, live) => sum + live),
      note: `${entities.length} emitters on the ${place}${sorting}; one lifetime, and velocity curves in place of forces`,
    };
  });
}

/** It has no forces, so this is what gravity and drag make of a speed at one edge of the cone. */
function velocityOverLife(speed: number, side: number): CurveSet {
  const { drag, gravity, angle } = FOUNTAIN;
  const overLife = (start: number, force: number) =>
    [0, 0.25, 0.5, 0.75, 1].flatMap((share) => {
      const kept = Math.exp(-drag * MEAN_LIFE * share);
      return [share, start * kept + (force / drag) * (1 - kept)];
    });
  // Its sideways speeds fill a square. This one just holds the cone's disc.
  const meanSpeed = (FOUNTAIN.speed[0] + FOUNTAIN.speed[1]) / 2;
  const across = overLife(side * meanSpeed * Math.sin(angle), 0);
  return linear(new CurveSet([across, overLife((speed * (1 + Math.cos(angle))) / 2, gravity), across]));
}

function linear<Graph extends Curve | CurveSet>(graph: Graph): Graph {
  graph.type = CURVE_LINEAR;
  return graph;
}

/** It keeps no count. A particle's age is the fourth number of its texel in the second row of the emitter's state. */
async function countLive({ particlesystem }: Entity): Promise<number> {
  const { useCpu, particleTex, particleTexOUT, numParticles, numParticlesPot } = Object(particlesystem?.emitter);
  const state = useCpu ? particleTex : await particleTexOUT.read(0, 0, numParticlesPot, 2, { immediate: true });
  let live = 0;
  for (let at = 0; at < numParticles; at++) if (state[(numParticlesPot + at) * 4 + 3] > 0) live++;
  return live;
}
