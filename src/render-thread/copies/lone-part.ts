import { type IUniform, Matrix3, Matrix4, Vector3 } from 'three';

/** Poses a group that is one part of a model at rest, and so has the same matrices for the whole draw. */
export const LONE_PART_GLSL = /* glsl */ `
uniform mat4 partMatrix;
uniform mat3 partNormalMatrix;
int drawnCopy() { return drawnInstance(); }
int drawnPart() { return 0; }

void posePart(inout Vertex vertex) {
  vertex.position = mat4x3(partMatrix) * vec4(vertex.position, 1.0);
  vertex.normal = partNormalMatrix * vertex.normal;
  vertex.tangent.xyz = mat3(partMatrix) * vertex.tangent.xyz;
}
`;

/** Most parts have these, and draws that share objects touch less memory. */
const UNMOVED = { partMatrix: { value: new Matrix4() }, partNormalMatrix: { value: new Matrix3() } };

/** The uniforms of `LONE_PART_GLSL`. */
export function lonePartUniforms(matrix: Matrix4): Record<string, IUniform> {
  if (matrix.equals(UNMOVED.partMatrix.value)) return UNMOVED;
  const axes = [0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(matrix, axis));
  // The inverse transpose but for its size, and it exists even where a scale is zero.
  const cofactors = axes.flatMap((_, axis) => [...axes[(axis + 1) % 3].clone().cross(axes[(axis + 2) % 3])]);
  const size = (Math.hypot(...cofactors) || 1) * (matrix.determinant() < 0 ? -1 : 1);
  const normalMatrix = new Matrix3().fromArray(cofactors).multiplyScalar(1 / size);
  return { partMatrix: { value: matrix }, partNormalMatrix: { value: normalMatrix } };
}
