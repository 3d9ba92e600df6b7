import {
  boxModel,
  burst,
  DirectionalLight,
  defineGame,
  emitter,
  InstanceBatch,
  meshes,
  Panel,
  ParticleSystem,
  ribbons,
  SkeletalMesh,
  StaticMesh,
  sprites,
  text,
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
      for (const renderer of [sprites(), ribbons(), meshes({ model: boxModel() })]) {
        world.add(new ParticleSystem([emitter({ capacity: 2, spawn: [burst(2)], render: [renderer] })]));
      }
      world.lines.line([0, 0, 0], [1, 1, 0], { lifetime: Infinity });
      world.lines.label('A', [0, 1, 0], { lifetime: Infinity });
      world.add(new Panel({ drawSize: [32, 32], content: text('A') }));
    },
    precache: (list) => world.shaders.precache(list),
    report: () => world.shaders.report(),
    exportList: () => world.shaders.exportList(),
    async ask(ask) {
      await world.fence();
      return probe.ask({ ask });
    },
  };
});
