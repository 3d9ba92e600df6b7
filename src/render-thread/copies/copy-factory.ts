import { RECORD_TEXTURE_GLSL } from '../backend/record-texture.js';
import type { VertexFactory } from '../materials/index.js';
import { LONE_PART_GLSL } from './lone-part.js';
import { RIGID_GLSL } from './part-groups.js';
import { RUN_LIST_GLSL } from './run-list.js';

const COPY_GLSL = /* glsl */ `
uniform float winding;
struct Copy { vec3 position; vec4 quaternion; vec3 scale; vec4 color; };

vec3 turned(vec4 quaternion, vec3 vector) {
  return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

void transformVertex(inout Vertex vertex, mat3 matrix) {
  // The inverse transpose but for its size, and it exists even where a scale is zero.
  mat3 cofactors = mat3(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
  vertex.normal = cofactors * vertex.normal * (dot(matrix[0], cofactors[0]) < 0.0 ? -1.0 : 1.0);
  vertex.position = matrix * vertex.position;
  vertex.tangent.xyz = matrix * vertex.tangent.xyz;
}

// Gives a posed vertex all of a copy but its position.
void shapeVertex(inout Vertex vertex, Copy copy) {
  vec3 scale = copy.scale, cofactors = scale.yzx * scale.zxy;
  vertex.position = turned(copy.quaternion, scale * vertex.position);
  vertex.normal = turned(copy.quaternion, (scale.x * cofactors.x < 0.0 ? -cofactors : cofactors) * vertex.normal);
  vertex.tangent.xyz = turned(copy.quaternion, scale * vertex.tangent.xyz);
  vertex.particleColor = copy.color;
}

void moveVertex(inout Vertex vertex, vec3 position) {
  vertex.position += position;
  vertex.normal *= inversesqrt(max(dot(vertex.normal, vertex.normal), 1e-36));
  // three picks the front face by the object's matrix. So the object of a mirrored draw mirrors x, and this undoes it.
  vertex.position.x *= winding;
  vertex.normal.x *= winding;
  vertex.tangent.x *= winding;
}
`;

/** For a draw that has an instance for each part of a group in each copy. Needs `drawnInstance()` and a poser's GLSL. */
const PARTS_GLSL = /* glsl */ `
uniform int placementCount;
int drawnCopy() { return drawnInstance() / max(placementCount, 1); }
int drawnPart() { return drawnInstance() - drawnCopy() * placementCount; }

void posePart(inout Vertex vertex) {
  mat4x3 pose = poseVertex(vertex, drawnPart());
  transformVertex(vertex, mat3(pose));
  vertex.position += pose[3];
}
`;

/**
 * For a draw that has an instance for each placement of a part group in each copy of its model. Declares `drawnCopy()`,
 * which counts the copies, and `placeCopy(vertex, copy)`.
 */
export const PLACE_COPY_GLSL = /* glsl */ `
int drawnInstance() { return gl_InstanceID; }
${RIGID_GLSL}${COPY_GLSL}${PARTS_GLSL}
void placeCopy(inout Vertex vertex, Copy copy) {
  posePart(vertex);
  shapeVertex(vertex, copy);
  moveVertex(vertex, copy.position);
}
`;

/** A two-sided material that blends has two instances for each part: the first keeps back faces, the second front ones. */
const FACES_GLSL = {
  vertex: /* glsl */ `
uniform int skippedInstances;
#ifdef TWO_SIDED_BLEND
varying float vKeepsFront;
int drawnInstance() { return skippedInstances + (gl_InstanceID >> 1); }
void chooseFaces() { vKeepsFront = float(gl_InstanceID & 1); }
#else
int drawnInstance() { return skippedInstances + gl_InstanceID; }
void chooseFaces() {}
#endif
`,
  fragment: /* glsl */ `
#ifdef TWO_SIDED_BLEND
varying float vKeepsFront;
void coverFragment(inout vec4 color) { if (gl_FrontFacing != (vKeepsFront > 0.5)) discard; }
#else
void coverFragment(inout vec4 color) {}
#endif
`,
};

export interface CopyFactoryOptions extends Pick<VertexFactory, 'name' | 'projects'> {
  /** A poser's GLSL. Without it, every group must be one part of a model at rest whose origin is near. */
  pose?: string;
  /**
   * Defines `Copy fetchCopy(int index, inout Vertex vertex)`, whose position counts from the uniform `anchor`.
   * It also gives the vertex whatever else the record holds.
   */
  fetch: string;
  /** Whether `fetch` also sets a `mat3 copyFrame`, which applies to all of a copy but its position. */
  framed?: boolean;
  /** Whether positions are those of the model's `origin`, and not of 0, 0, 0. A source that has doubles should see to that. */
  centred?: boolean;
}

export type CopyFactory = VertexFactory & { readonly centred: boolean };

/** A vertex factory that draws each part of a model once for each listed copy. */
export function createCopyFactory(options: CopyFactoryOptions): CopyFactory {
  const { name, projects, pose, fetch, framed = false, centred = false } = options;
  const movesOrigin = pose !== undefined && !centred;
  // The renderer takes the origin off `anchor` in doubles. What is left is 0 for a copy that is neither turned nor scaled.
  const moveOrigin = /* glsl */ `
  if (modelOrigin != vec3(0.0)) {
    shift = ${framed ? 'copyFrame * ' : ''}turned(copy.quaternion, copy.scale * modelOrigin) - modelOrigin;
  }`;
  const vertex = /* glsl */ `
${RECORD_TEXTURE_GLSL}${RUN_LIST_GLSL}${FACES_GLSL.vertex}${pose ?? ''}${COPY_GLSL}${pose ? PARTS_GLSL : LONE_PART_GLSL}
uniform vec3 anchor;
${movesOrigin ? 'uniform vec3 modelOrigin;' : ''}
${fetch}
void fetchVertex(inout Vertex vertex) {
  Copy copy = fetchCopy(listedCopy(drawnCopy()), vertex);
  posePart(vertex);
  shapeVertex(vertex, copy);
  ${framed ? 'transformVertex(vertex, copyFrame);' : ''}
  vec3 shift = vec3(0.0);
  ${movesOrigin ? moveOrigin : ''}
  moveVertex(vertex, copy.position + shift);
  chooseFaces();
}
`;
  return { name, projects, vertex, fragment: FACES_GLSL.fragment, centred };
}
