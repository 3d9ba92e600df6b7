import { boxModel, defineGame, defineMaterial, InstanceBatch, StaticMesh } from 'twinloop/game';

export default defineGame((world) => {
  const model = boxModel({ material: defineMaterial({ shading: 'unlit', color: 'red' }) });
  const meshes = Array.from({ length: 3000 }, (_, index) =>
    world.add(new StaticMesh(model)).teleport([-1, index * 50, 0]),
  );
  const batches = [];
  return {
    fillHeap() {
      for (const capacity of [5000, 200]) {
        try {
          for (;;) batches.push(world.add(new InstanceBatch(model, { capacity })));
        } catch {}
      }
    },
    moveRight() {
      for (const mesh of meshes) mesh.position.x = 1;
    },
    async makeRoom() {
      for (const batch of batches) world.remove(batch);
      await world.fence();
    },
  };
});
