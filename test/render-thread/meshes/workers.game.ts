import {
  boxModel,
  DirectionalLight,
  defineGame,
  defineMaterial,
  Group,
  InstanceBatch,
  planeModel,
  StaticMesh,
} from 'twinloop/game';

export default defineGame((world) => {
  const unlit = (color) => defineMaterial({ shading: 'unlit', color });
  const crate = new StaticMesh(boxModel({ material: unlit('red') }));
  crate.position.set(-1, 0, 1);
  const darts = new InstanceBatch(boxModel({ size: 0.5, material: unlit('blue') }));
  darts.addInstances({ positions: [1, 0, 1] });
  const sun = new DirectionalLight({
    position: [0, 3, 3],
    target: [0, 0, 0],
    intensity: 3,
    castShadow: true,
    shadowDistance: 10,
  });
  const stage = world.add(new Group().add(new StaticMesh(planeModel({ size: 6 })), crate, darts, sun, world.camera));
  return {
    moveStage: (position) => void stage.teleport(position),
    moveDart: (y) => darts.write({ positions: [1, y, 1] }),
  };
});
