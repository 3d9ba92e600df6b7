import {
  boxModel,
  burst,
  DirectionalLight,
  defineGame,
  emitter,
  InstanceBatch,
  ParticleSystem,
  SkeletalMesh,
  StaticMesh,
  sprites,
} from 'twinloop/game';
import { addCrowd } from '../../game-thread/skeletal/support.js';
import { Probe } from './tile.js';

/** Brings on one of each built-in kind of object, and only when asked. */
export default defineGame((world) => {
  const probe = world.add(new Probe());
  return {
    async bringOn(glb) {
      const model = await world.loadModel(glb);
      world.add(new DirectionalLight({ castShadow: true }));
      world.environment.fog = { far: 50 };
      world.add(new StaticMesh(boxModel())).position.x = -1;
      world.add(new InstanceBatch(boxModel())).addInstances({ positions: [0, -1, 0] });
      world.add(new SkeletalMesh(boxModel())).position.x = 1;
      addCrowd(world, 2, { meshes: [model] });
      world.add(new ParticleSystem([emitter({ capacity: 2, spawn: [burst(2)], render: [sprites()] })]));
    },
    precache: (list) => world.shaders.precache(list),
    exportList: () => world.shaders.exportList(),
    async ask(ask) {
      await world.fence();
      return probe.ask({ ask });
    },
  };
});
