import { RECORD_TEXTURE_GLSL } from '../backend/record-texture.js';
import type { VertexFactory } from '../materials/index.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';
import { PAINT_GLSL } from '../paint/paint-uniforms.js';
import { PLACEMENT_GLSL } from './part-groups.js';
import { RUN_LIST_GLSL } from './run-list.js';

/**
 * For a draw that has an instance for each placement of a part group in each copy of its model. Declares `drawnCopy()`,
 * which counts the copies, and `placeCopy(vertex, copy)`.
 */
export const PLACE_COPY_GLSL = /* glsl */ `
${PLACEMENT_GLSL}
uniform int firstPlacement;
uniform int placementCount;
uniform float winding;
struct Copy { vec3 position; vec4 quaternion; vec3 scale; vec4 color; };

vec3 turned(vec4 quaternion, vec3 vector) {
  return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

int drawnCopy() { return gl_InstanceID / max(placementCount, 1); }

void placeCopy(inout Vertex vertex, Copy copy) {
  mat4x3 placement = placementOf(firstPlacement + gl_InstanceID - drawnCopy() * placementCount);
  mat3 shape = mat3(copy.scale * placement[0], copy.scale * placement[1], copy.scale * placement[2]);
  // The inverse transpose but for its size, and it exists even where a scale is zero.
  mat3 cofactors = mat3(cross(shape[1], shape[2]), cross(shape[2], shape[0]), cross(shape[0], shape[1]));
  vec3 facing = cofactors * vertex.normal * (dot(shape[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
  facing *= inversesqrt(max(dot(facing, facing), 1e-36));
  // three picks the front face by the object's matrix, so that mirrors x for mirrored copies, and this undoes it.
  vec3 mirror = vec3(winding, 1.0, 1.0);
  vec3 offset = turned(copy.quaternion, shape * vertex.position + copy.scale * placement[3]);
  vertex.position = mirror * (copy.position + offset);
  vertex.normal = mirror * turned(copy.quaternion, facing);
  vertex.tangent.xyz = mirror * turned(copy.quaternion, shape * vertex.tangent.xyz);
  vertex.particleColor = copy.color;
}
`;

/**
 * A vertex factory that draws each part of a model once for each listed copy. `fetchGlsl` defines
 * `Copy fetchCopy(int index, inout Vertex vertex, out uint seed)`, whose position counts from `anchor`. That is near the
 * camera, so the numbers that reach the GPU's matrices are small wherever the camera is. The seed stays with a copy.
 */
export function createCopyFactory(fetchGlsl: string): VertexFactory {
  return {
    name: 'mesh',
    vertex: /* glsl */ `
${RECORD_TEXTURE_GLSL}
${RUN_LIST_GLSL}
${PLACE_COPY_GLSL}
${PAINT_GLSL}
${RANDOM_GLSL}
uniform vec3 anchor;
uniform int skippedCopies;
${fetchGlsl}
void fetchVertex(inout Vertex vertex) {
  int index = listedCopy(skippedCopies + drawnCopy());
  uint seed;
  Copy copy = fetchCopy(index, vertex, seed);
  placeCopy(vertex, copy);
  vertex.random = randomOf(seed);
  applyPaint(vertex, gl_InstanceID - drawnCopy() * placementCount);
}
`,
  };
}
