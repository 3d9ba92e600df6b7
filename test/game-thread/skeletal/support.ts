import { AnimationMixer, LoopOnce } from 'three';
import { burst, crowdOf, emitter, float, ParticleSystem, skeletalMeshes } from 'twinloop/game';
import { expect } from 'vitest';

/** A binding that gives the particle with id i the value at i. */
export const perParticle = (values) => (p) =>
  values.reduce((others, value, id) => p.id.eq(id).select(float(value), others), float(0));

/** Adds a system whose one emitter bursts `count` particles. */
export function addCrowd(world, count, options, emitterOptions = {}, systemOptions = {}) {
  const render = [skeletalMeshes(options)];
  const settings = { name: 'crowd', capacity: count, spawn: [burst(count)], render, ...emitterOptions };
  const system = world.add(new ParticleSystem([emitter(settings)], systemOptions));
  return { system, crowd: crowdOf(system) };
}

/** Poses what three's loader gave, with three's mixer, until the returned function is called. */
export function poseWithThree({ scene, animations }, clip, time) {
  const mixer = new AnimationMixer(scene);
  if (animations[clip]) {
    Object.assign(mixer.clipAction(animations[clip]), { loop: LoopOnce, clampWhenFinished: true }).play();
    mixer.update(time);
  }
  scene.updateMatrixWorld(true);
  return () => mixer.stopAllAction();
}

export const expectRefusal = (call, message, code = 'INVALID_ARGUMENT') =>
  expect(call).toThrow(expect.objectContaining({ code, message: expect.stringMatching(message) }));
