/** Well inside what the glTF Validator allows, and wide enough that sound data is written as it is. */
const TOLERANCE = 1e-4;

/**
 * `values` with a vector of unit length at each `stride`, as glTF asks of normals, tangents and rotations. One of no
 * length becomes `standIn`. It is copied only if it must change.
 */
export function withUnitVectors(
  values: Float32Array,
  standIn: readonly number[],
  stride = standIn.length,
  start = 0,
): Float32Array {
  let result = values;
  for (let at = start; at < values.length; at += stride) {
    let squares = 0;
    for (let axis = 0; axis < standIn.length; axis++) squares += values[at + axis] ** 2;
    const length = Math.sqrt(squares);
    if (Math.abs(length - 1) < TOLERANCE) continue;
    if (result === values) result = values.slice();
    for (const [axis, other] of standIn.entries()) result[at + axis] = length > 0 ? values[at + axis] / length : other;
  }
  return result;
}
