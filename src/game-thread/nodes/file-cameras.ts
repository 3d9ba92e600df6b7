import { invalid } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { unknownName } from '../assets/unknown-name.js';
import { Camera } from '../scene/camera.js';
import { createPose } from '../scene/pose-math.js';
import { checkNodeOwner, type NodeOwner } from './node-tree.js';

/**
 * Gives `camera` the lens of one of `model.cameras`, by name or index, and makes it a child of that camera's node, so
 * that it follows the clips. `camera.detach()` frees it again.
 *
 * @example
 * attachCamera(player, 'Intro');
 */
export function attachCamera(mesh: NodeOwner, which: string | number = 0, camera?: Camera): Camera {
  const { model, world } = checkNodeOwner('attachCamera()', mesh);
  const { cameras } = model;
  const source = cameras.find(
    ({ name, node }, index) => which === index || which === name || model.findNode(which as string) === node,
  );
  if (!source) {
    const names = cameras.map(({ name }) => name);
    throw unknownName(`model "${model.name}"`, 'camera', which, names);
  }
  if (camera === undefined && !world) {
    throw new TwinloopError('INVALID_STATE', 'attachCamera() needs a camera, or a mesh that is in a world.');
  }
  const target = camera === undefined ? world?.camera : camera;
  if (!(target instanceof Camera)) throw invalid('camera', 'world.camera or a SceneCapture', camera);

  mesh.nodeState.nodeAt(source.node).add(target);
  target.setLocalPose(createPose());
  target.projection = source.projection;
  target.fov = source.fov ?? target.fov;
  target.height = source.height ?? target.height;
  // The near plane must be before the far one at each step.
  target.near = Math.min(target.near, source.near);
  target.far = source.far;
  target.near = source.near;
  return target.teleport();
}
