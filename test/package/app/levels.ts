import { defineGame, defineMaterial, StaticMesh, sphereModel, type World } from 'twinloop/game';

// The ball turns green once its levels of detail are made. A failure to make them is logged as an error.
export default defineGame((world: World) => {
  const model = sphereModel({ material: defineMaterial({ shading: 'unlit' }) });
  const ball = world.add(new StaticMesh(model, { color: '#ff0000' }));
  world.detail.ready().then(() => {
    ball.color = '#00ff00';
  });
});
