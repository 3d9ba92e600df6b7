import '@babylonjs/core/Particles/particleSystemComponent.js';
import { NoiseProceduralTexture } from '@babylonjs/core/Materials/Textures/Procedurals/noiseProceduralTexture.js';
import { RawTexture } from '@babylonjs/core/Materials/Textures/rawTexture.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { GPUParticleSystem } from '@babylonjs/core/Particles/gpuParticleSystem.js';
import { ParticleSystem } from '@babylonjs/core/Particles/particleSystem.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createBabylon } from '../../peers/babylon.js';
import { createSpark, FOUNTAIN, PRE_ROLL, planSystems, SPARK_SIDE, type Variant } from './effect.js';

/** Its cone picks a radius evenly, not an area. Leaving out the middle gives the same spread. */
const RADIUS_RANGE = 0.5;
/** Its drag scales each step and leaves the velocity alone. These shares, at birth and at death, give the same arc. */
const DRAG = [0.25, 0.05];

export function defineBabylonFountain(variant: Variant = {}): void {
  definePeer(async (canvas, size) => {
    const { scene, render } = createBabylon(canvas);
    const { configure, remark } = createFountainSettings(scene, variant);
    const plan = planSystems(size, variant);
    const systems = plan.positions.map((position) => {
      const system = new ParticleSystem('sparks', plan.capacity, scene);
      configure(system, plan.rate);
      system.emitter = new Vector3(...position);
      return system;
    });
    await scene.whenReadyAsync();
    render();
    for (const system of systems) {
      system.start();
      for (let step = 0; step < PRE_ROLL.steps; step++) system.animate(true);
    }
    return {
      frame: render,
      count: () => systems.reduce((sum, system) => sum + system.getActiveCount(), 0),
      note: `ParticleSystem, on the CPU${remark}`,
    };
  });
}

/** What its two kinds of system share. */
export function createFountainSettings(scene: Scene, variant: Variant) {
  const spark = RawTexture.CreateRGBATexture(createSpark(), SPARK_SIDE, SPARK_SIDE, scene, false);
  const noise = variant.noise ? new NoiseProceduralTexture('noise', 64, scene) : null;
  // Drawn once. For the CPU, an animated one is read back from the GPU in every frame.
  if (noise) Object.assign(noise, { refreshRate: 0, brightness: 0.5 });
  const side = variant.spriteSize ?? FOUNTAIN.size;
  const configure = (system: ParticleSystem | GPUParticleSystem, rate: number) => {
    system.particleTexture = spark;
    system.blendMode = ParticleSystem.BLENDMODE_ADD;
    system.createConeEmitter(FOUNTAIN.radius, 2 * FOUNTAIN.angle).radiusRange = RADIUS_RANGE;
    system.emitRate = rate;
    [system.minLifeTime, system.maxLifeTime] = FOUNTAIN.life;
    [system.minEmitPower, system.maxEmitPower] = FOUNTAIN.speed;
    system.gravity = new Vector3(0, FOUNTAIN.gravity, 0);
    system.addDragGradient(0, DRAG[0]).addDragGradient(1, DRAG[1]);
    system.addColorGradient(0, new Color4(...FOUNTAIN.colors[0], 1));
    system.addColorGradient(1, new Color4(...FOUNTAIN.colors[1], 0));
    system.addSizeGradient(0, side).addSizeGradient(1, side * FOUNTAIN.endScale);
    if (noise) system.noiseTexture = noise;
    system.noiseStrength.setAll(FOUNTAIN.noise.strength);
    system.updateSpeed = DT;
    system.preWarmStepOffset = PRE_ROLL.step / DT;
  };
  return { configure, remark: noise ? '; its noise is three reads of a still texture, not a field' : '' };
}
