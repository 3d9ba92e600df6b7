import { AdditiveBlending, DataTexture, LinearFilter, MeshBasicMaterial, type Object3D } from 'three';
import {
  ApplyForce,
  BatchedRenderer,
  type Behavior,
  Bezier,
  ColorOverLife,
  ConeEmitter,
  ConstantValue,
  Gradient,
  IntervalValue,
  Noise,
  type Particle,
  ParticleSystem,
  PiecewiseBezier,
  SizeOverLife,
  Vector3,
} from 'three.quarks';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createThree } from '../../peers/three.js';
import { createSpark, FOUNTAIN, PRE_ROLL, planSystems, SPARK_SIDE, type Variant } from './effect.js';

/** Each behaviour is a pass over a system's particles, so small systems stay in the cache and run twice as fast. */
const FASTEST_SYSTEM = 1000;

export function defineQuarksFountain(variant: Variant = {}): void {
  definePeer((canvas, size) => {
    const { scene, render } = createThree(canvas);
    const { step, ...rest } = addQuarksFountain(scene, size, variant);
    return {
      frame() {
        step();
        render();
      },
      ...rest,
    };
  });
}

export function addQuarksFountain(scene: Object3D, size: number, variant: Variant = {}) {
  const batches = new BatchedRenderer();
  const map = new DataTexture(createSpark(), SPARK_SIDE, SPARK_SIDE);
  Object.assign(map, { minFilter: LinearFilter, magFilter: LinearFilter, needsUpdate: true });
  const material = new MeshBasicMaterial({ map, blending: AdditiveBlending, transparent: true, depthWrite: false });
  const plan = planSystems(size, variant, FASTEST_SYSTEM);
  const systems = plan.positions.map((position) => {
    const system = new ParticleSystem({
      material,
      emissionOverTime: new ConstantValue(plan.rate),
      shape: new ConeEmitter({ radius: FOUNTAIN.radius, angle: FOUNTAIN.angle }),
      startLife: new IntervalValue(...FOUNTAIN.life),
      startSpeed: new IntervalValue(...FOUNTAIN.speed),
      startSize: new ConstantValue(variant.spriteSize ?? FOUNTAIN.size),
      worldSpace: true,
      behaviors: behaviors(variant),
    });
    system.emitter.position.set(...position);
    // Its cone opens along +Z.
    system.emitter.rotation.x = -Math.PI / 2;
    scene.add(system.emitter);
    batches.addSystem(system);
    return system;
  });
  scene.add(batches);
  // Its own first update does not compute the matrix that turns velocities.
  scene.updateMatrixWorld();
  for (let step = 0; !variant.cold && step < PRE_ROLL.steps; step++) batches.update(PRE_ROLL.step);
  return {
    step: () => batches.update(DT),
    count: () => systems.reduce((sum, system) => sum + system.particleNum, 0),
    note: `${systems.length} systems in one batch${variant.noise ? '; its Noise is simplex noise over age, not a field' : ''}`,
  };
}

function behaviors({ noise }: Variant): Behavior[] {
  const [birth, death] = FOUNTAIN.colors.map((color) => new Vector3(...color));
  const shrink = (share: number) => 1 + (FOUNTAIN.endScale - 1) * share;
  return [
    new ApplyForce(new Vector3(0, 1, 0), new ConstantValue(FOUNTAIN.gravity)),
    ...(noise ? [new Noise(new ConstantValue(FOUNTAIN.noise.frequency), new ConstantValue(0.5))] : []),
    new Drag(),
    new ColorOverLife(
      new Gradient(
        [
          [birth, 0],
          [death, 1],
        ],
        [
          [1, 0],
          [0, 1],
        ],
      ),
    ),
    new SizeOverLife(new PiecewiseBezier([[new Bezier(1, shrink(1 / 3), shrink(2 / 3), shrink(1)), 0]])),
  ];
}

/** It has no drag of its own. This is the cheapest that its interface allows. */
class Drag implements Behavior {
  readonly type = 'Drag';
  private factor = 1;

  frameUpdate(delta: number): void {
    this.factor = Math.exp(-FOUNTAIN.drag * delta);
  }

  update(particle: Particle): void {
    particle.velocity.multiplyScalar(this.factor);
  }

  initialize(): void {}
  reset(): void {}
  toJSON = () => ({ type: this.type });
  clone = () => new Drag();
}
