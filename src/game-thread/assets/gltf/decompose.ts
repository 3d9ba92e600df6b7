import { Matrix4, Quaternion, Vector3 } from 'three';

/** Of an axis's length. Matrices that were written with few digits are off by less. */
const SHEAR_TOLERANCE = 0.02;

/** A node's matrix as a position, a rotation and a scale. Unlike three's `decompose`, it takes an axis of length 0. */
export function decompose(elements: readonly number[]) {
  const matrix = new Matrix4().fromArray(elements);
  const axes = [0, 1, 2].map((column) => new Vector3().setFromMatrixColumn(matrix, column));
  const scale = axes.map((axis) => axis.length());
  if (matrix.determinant() < 0) scale[0] *= -1;
  const units = axes.map((axis, column) => axis.clone().divideScalar(scale[column] || 1));

  for (const [column, unit] of units.entries()) {
    if (scale[column] !== 0) continue;
    const [next, last] = [units[(column + 1) % 3], units[(column + 2) % 3]];
    if (unit.crossVectors(next, last).lengthSq() > 0) continue;
    // Any direction will do that is square to the one axis that is left.
    const { x, y, z } = next.lengthSq() > 0 ? next : last;
    if (x || y) unit.set(-y, x, 0).normalize();
    else if (z) unit.set(1, 0, 0);
    else unit.setComponent(column, 1);
  }

  const [x, y, z] = units;
  const quaternion = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, z)).normalize();
  const isSheared = [x.dot(y), y.dot(z), z.dot(x)].some((cosine) => Math.abs(cosine) > SHEAR_TOLERANCE);
  return { position: elements.slice(12, 15), quaternion: [...quaternion], scale, isSheared };
}
