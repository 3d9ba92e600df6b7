import { Euler, Quaternion, Vector3 } from 'three';

/** A sheet has a column for each moment. Its upper row is drawn by SkeletalMesh, and its lower row by a crowd. */
export const COLUMNS = 6;
export const CELL_PIXELS = 80;
export const LIGHT = { position: [1, 2, 3], intensity: 2.5, ambient: 0.8 };

/** Where a model with this bounding sphere goes to fill a cell, which is one metre wide. */
export function placeInCell({ center, radius }, column, row) {
  const rotation = new Quaternion().setFromEuler(new Euler(0.3, 0.7, 0));
  const scale = 0.4 / radius;
  const position = new Vector3().copy(center).multiplyScalar(-scale).applyQuaternion(rotation);
  return { position: position.add(new Vector3(column + 0.5 - COLUMNS / 2, 0.5 - row, 0)), rotation, scale };
}
