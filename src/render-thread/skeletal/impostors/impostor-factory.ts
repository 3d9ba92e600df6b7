import { QUAD_GLSL } from '../../backend/quad-geometry.js';
import { replaceSurfaceGlsl } from '../../backend/shaders/replace-surface.js';
import type { VertexFactory } from '../../materials/index.js';
import { memberGlsl } from '../crowd-factory.js';
import { PICTURE_GLSL } from './picture.js';

/** The picture's axes in view space, each with one more number. */
const VARYINGS = /* glsl */ `
varying vec4 vRightAndU, vUpAndV, vTowardAndRange;
// Clip space's z and w, and how they change over the range of depths.
varying vec4 vImpostorClip;
`;

/**
 * A quad for each member, which stands in its space as the picture was taken. The picture holds colours, normals and
 * depths, so it is lit and shadowed as it is drawn, and meets the ground and its neighbours where the mesh would.
 */
export const IMPOSTOR_FACTORY: VertexFactory = {
  name: 'skinned',
  normals: true,
  shouldCache: ({ blend, shading }, pass) => pass === 'color' && blend === 'opaque' && shading !== 'physical',
  vertex: /* glsl */ `${QUAD_GLSL}${PICTURE_GLSL}${VARYINGS}
uniform vec3 anchor;
struct Copy { vec3 position; vec4 quaternion; vec3 scale; vec4 color; };
${memberGlsl(false, '')}

vec3 turned(vec4 quaternion, vec3 vector) {
  return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

void fetchVertex(inout Vertex vertex) {
  Picture picture = fetchPicture(quadIndex());
  Copy copy = fetchCopy(picture.subject, vertex);
  vec2 point = quadCorner() * 2.0 - 1.0;
  vec3 own = picture.centre + picture.axes * (picture.extents * vec3(point, 0.0));
  vertex.position = copy.position + turned(copy.quaternion, own * copy.scale);
  vertex.particleColor = copy.color;

  mat3 axes = mat3(modelViewMatrix) * mat3(
    turned(copy.quaternion, picture.axes[0]), turned(copy.quaternion, picture.axes[1]), turned(copy.quaternion, picture.axes[2])
  );
  float spaceScale = max(length(axes[2]), 1e-18), range = picture.extents.z * copy.scale.x;
  vec2 place = atlasPlace(picture, point);
  vRightAndU = vec4(axes[0] / spaceScale, place.x);
  vUpAndV = vec4(axes[1] / spaceScale, place.y);
  vTowardAndRange = vec4(axes[2] / spaceScale, range * spaceScale);
  vec4 clip = projectionMatrix * (modelViewMatrix * vec4(vertex.position, 1.0));
  vImpostorClip = vec4(clip.zw, (projectionMatrix * vec4(axes[2] * range, 0.0)).zw);
}`,
  fragment: replaceSurfaceGlsl(/* glsl */ `${VARYINGS}
uniform sampler2D impostorColors;
uniform sampler2D impostorShapes;
// Whether the target has samples for the alpha to cover. A factory that declares this is drawn with alpha to coverage.
uniform bool tlAlphaCovers;

Replacement findSurface() {
  vec2 place = vec2(vRightAndU.w, vUpAndV.w);
  vec4 color = textureLod(impostorColors, place, 0.0);
  // Drivers round alpha to samples in different ways, but agree just below each quarter. With one sample, the limit is a
  // little under a half, since filtering thins what is one texel wide.
  float cover = tlAlphaCovers ? round(color.a * 4.0) * 0.249 : step(0.46, color.a);
  if (cover == 0.0) discard;
  // Empty texels are 0, so dividing by the coverage leaves the mean of the others.
  vec4 shape = textureLod(impostorShapes, place, 0.0) / color.a;
  vec3 values = shape.xyz * 2.0 - 1.0;
  float facing = sqrt(max(1.0 - dot(values.xy, values.xy), 0.0));
  vec3 normal = normalize(vRightAndU.xyz * values.x + vUpAndV.xyz * values.y + vTowardAndRange.xyz * facing);
  vec2 clip = vImpostorClip.xy + vImpostorClip.zw * values.z;
  return Replacement(vec4(color.rgb / color.a, cover > 0.9 ? 1.0 : cover), shape.w, normal, vTowardAndRange.xyz * (vTowardAndRange.w * values.z), clip.x / clip.y);
}`),
};
