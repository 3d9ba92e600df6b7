import * as twinloop from 'twinloop/game';
import { Probe } from './tile.js';

const { burst, defineGame, defineMaterial, emitter, ParticleSystem, size, sphereModel, Texture } = twinloop;

/** `{ texture: options }` stands for a texture. */
const toValue = (value) => (value?.texture ? new Texture(value.texture) : value);
const toValues = (record) => Object.fromEntries(Object.entries(record).map(([key, value]) => [key, toValue(value)]));

/** One material, drawn in each of the ways that the library has. */
export default defineGame((world) => {
  const probe = world.add(new Probe());
  let material;
  let added = [];
  const emit = (renderer, scale) =>
    new ParticleSystem([emitter({ capacity: 2, spawn: [burst(2)], init: [size(scale)], render: [renderer] })]);
  const scaled = (component, scale) => {
    component.scale.setScalar(scale);
    return component;
  };
  const makers = {
    mesh: (model, scale) => scaled(new twinloop.StaticMesh(model, { material }), scale),
    instances(model, scale) {
      const batch = new twinloop.InstanceBatch(model, { material });
      batch.addInstances({ scales: [scale, scale, scale] });
      return batch;
    },
    character: (model, scale) => scaled(new twinloop.SkeletalMesh(model, { material }), scale),
    meshParticles: (model, scale) => emit(twinloop.meshes({ model, material }), scale),
    crowd: (model, scale) => emit(twinloop.skeletalMeshes({ meshes: [{ model, materials: material }] }), scale),
    sprites: (_model, scale) => emit(twinloop.sprites({ material, depthFade: 1 }), scale),
    ribbons: (_model, scale) => emit(twinloop.ribbons({ material }), scale),
  };
  return {
    define({ parameters = {}, ...options }) {
      material = defineMaterial({ ...toValues(options), parameters: toValues(parameters) }).dynamic();
    },
    set: (name, value) => void material.set(name, toValue(value)),
    /** Replaces what is shown by a ball of radius 1, or by the model in `glb`. */
    async show(ways, { scale = 1, glb } = {}) {
      const model = glb ? await world.loadModel(glb) : sphereModel({ radius: 1 / scale, segments: 24 });
      for (const component of added) world.remove(component);
      added = ways.map((way) => world.add(makers[way](model, scale)));
    },
    addSun: () => void world.add(new twinloop.DirectionalLight({ castShadow: true })),
    async ask(ask) {
      await world.fence();
      return probe.ask({ ask });
    },
  };
});
