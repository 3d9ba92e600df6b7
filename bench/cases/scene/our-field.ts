import { createModel, defineMaterial, StaticMesh, type World } from 'twinloop/game';
import { createKinds, layOut, VIEW } from './field.js';

/** Adds the field and aims the camera at it. Returns the meshes that are meant to move. */
export function addField(world: World, size: number): StaticMesh[] {
  world.camera.position.set(...VIEW.position);
  world.camera.lookAt(VIEW.target);
  const models = createKinds().map(({ geometry, color }) => createModel(geometry, defineMaterial({ color })));
  return layOut(size, (kind) => world.add(new StaticMesh(models[kind])));
}
