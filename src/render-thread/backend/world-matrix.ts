import type { Object3D } from 'three';

/**
 * Brings the world matrix of a host's object up to date, and says whether it may have changed. three's own way would
 * clear the marks on its ancestors, by which the host's next draw knows to move their other children.
 */
export function refreshWorldMatrix(object: Object3D): boolean {
  const { parent, matrixAutoUpdate, matrixWorldNeedsUpdate } = object;
  const parentMoved = parent !== null && refreshWorldMatrix(parent);
  object.updateWorldMatrix(false, false, parentMoved);
  object.matrixWorldNeedsUpdate = matrixWorldNeedsUpdate;
  return parentMoved || matrixAutoUpdate || matrixWorldNeedsUpdate;
}
