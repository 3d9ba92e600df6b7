import '@babylonjs/core/Particles/webgl2ParticleSystem.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { GPUParticleSystem } from '@babylonjs/core/Particles/gpuParticleSystem.js';
import { definePeer } from '../../harness/browser/peer.js';
import { createBabylon } from '../../peers/babylon.js';
import { createFountainSettings } from './babylon.js';
import { MEAN_LIFE, PRE_ROLL, type Variant } from './effect.js';

/** A slot keeps its lifetime for good, so long lives are not the commoner among the living, as they are elsewhere. */
const LIFE_BIAS = 0.06;

export function defineBabylonGpuFountain(variant: Variant = {}): void {
  definePeer(async (canvas, size) => {
    const { scene, render } = createBabylon(canvas);
    const { configure, remark } = createFountainSettings(scene, variant);
    // By default it bears a particle anew as soon as it dies, so every slot is live and none is drawn in vain.
    const system = new GPUParticleSystem('sparks', { capacity: size }, scene);
    configure(system, size / MEAN_LIFE);
    system.minLifeTime += LIFE_BIAS;
    system.maxLifeTime += LIFE_BIAS;
    system.emitter = Vector3.Zero();
    // Twice as long as the others, since its first births come in a wave.
    system.preWarmCycles = 2 * PRE_ROLL.steps;
    await scene.whenReadyAsync();
    render();
    system.start();
    while (system.getActiveCount() === 0) {
      await new Promise((resolve) => setTimeout(resolve, 10));
      render();
    }
    return {
      frame: render,
      count: () => system.getActiveCount(),
      note: `GPUParticleSystem, by transform feedback${remark}`,
    };
  });
}
