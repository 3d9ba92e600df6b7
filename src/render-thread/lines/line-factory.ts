import { ALPHA_BITS, CHANNEL_BITS, THICKNESS_STEPS } from '../../shared/lines/line-records.js';
import { QUAD_GLSL } from '../gpu/quad-geometry.js';
import { RECORD_TEXTURE_GLSL } from '../gpu/record-texture.js';
import type { VertexFactory } from '../materials/index.js';

const VARYINGS = /* glsl */ `
varying vec2 vLinePixel; // along the line from its start, and across it
flat varying vec2 vLineSize; // its length, and half its thickness
`;

/** Each line is a quad round a capsule in screen space. The fragment stage cuts the capsule out, with a smooth edge. */
export const LINE_FACTORY: VertexFactory = {
  name: 'line',
  shouldCache: (_material, pass) => pass === 'color',
  projects: true,
  vertex: /* glsl */ `${QUAD_GLSL}${RECORD_TEXTURE_GLSL}${VARYINGS}
uniform highp usampler2D lineRecords;
// How many texels lie between one line's origin and the next one's, and between their records.
uniform vec2 lineStrides;
uniform vec3 eyeCoarse;
uniform vec3 eyeFine;
uniform vec2 viewportPixels;
uniform float pixelRatio;
vec4 lineCorner;

vec4 toClip(vec3 origin, uvec4 end) {
  vec3 fromEye = (origin - eyeCoarse) + (uintBitsToFloat(end.xyz) - eyeFine);
  return projectionMatrix * vec4(mat3(modelViewMatrix) * fromEye, 1.0);
}

// Narrows a span of the line to the inner side of a plane, given how far inside it each end lies.
void keepInside(inout vec2 span, float from, float to) {
  if (from < 0.0) span.x = max(span.x, to < 0.0 ? 2.0 : from / (from - to));
  else if (to < 0.0) span.y = min(span.y, from / (from - to));
}

void fetchVertex(inout Vertex vertex) {
  ivec2 texels = quadIndex() * ivec2(lineStrides);
  vec3 origin = uintBitsToFloat(texelFetch(lineRecords, texelOf(texels.x), 0).xyz);
  uvec4 first = texelFetch(lineRecords, texelOf(texels.y + 1), 0);
  uvec4 second = texelFetch(lineRecords, texelOf(texels.y + 2), 0);
  vec2 corner = quadCorner();
  vertex.position = origin + uintBitsToFloat(corner.x < 0.5 ? first.xyz : second.xyz);

  // A line thinner than a pixel is drawn one pixel wide and fainter, so that it does not break up.
  float thickness = float(second.w >> ${ALPHA_BITS}) / ${THICKNESS_STEPS}.0 * pixelRatio;
  float radius = max(thickness, 1.0) * 0.5;
  float reach = radius + 0.5;
  uvec3 channels = (uvec3(first.w) >> uvec3(0, ${CHANNEL_BITS}, ${2 * CHANNEL_BITS})) & ${2 ** CHANNEL_BITS - 1}u;
  vec3 root = vec3(channels) / ${2 ** CHANNEL_BITS - 1}.0;
  float alpha = float(second.w & ${2 ** ALPHA_BITS - 1}u) / ${2 ** ALPHA_BITS - 1}.0;
  vertex.particleColor = vec4(root * root, alpha * min(thickness, 1.0));

  // Cut to the frustum before dividing by w: an end behind the eye would land on the wrong side of the screen.
  vec4 from = toClip(origin, first);
  vec4 to = toClip(origin, second);
  vec3 bounds = vec3(1.0 + 2.0 * reach / viewportPixels, 1.0);
  vec2 span = vec2(0.0, 1.0);
  for (int axis = 0; axis < 3; axis++) {
    keepInside(span, bounds[axis] * from.w + from[axis], bounds[axis] * to.w + to[axis]);
    keepInside(span, bounds[axis] * from.w - from[axis], bounds[axis] * to.w - to[axis]);
  }
  lineCorner = vec4(2.0, 2.0, 2.0, 1.0);
  if (span.x > span.y || second.w == 0u) return;
  vec4 clipStart = mix(from, to, span.x);
  vec4 clipEnd = mix(from, to, span.y);
  vec3 start = clipStart.xyz / clipStart.w;
  vec3 end = clipEnd.xyz / clipEnd.w;

  vec2 run = (end.xy - start.xy) * viewportPixels * 0.5;
  float pixels = length(run);
  vec2 along = pixels > 1e-4 ? run / pixels : vec2(1.0, 0.0);
  vec2 outward = (corner * 2.0 - 1.0) * reach;
  vec2 offset = outward.x * along + outward.y * vec2(-along.y, along.x);
  vec3 tip = corner.x < 0.5 ? start : end;
  // With w at 1 the varyings run evenly over the screen, and depth does so by nature.
  lineCorner = vec4(tip.xy + offset * 2.0 / viewportPixels, clamp(tip.z, -1.0, 1.0), 1.0);
  vLinePixel = outward + vec2(corner.x * pixels, 0.0);
  vLineSize = vec2(pixels, radius);
}

vec4 projectVertex(vec4 viewPosition) { return lineCorner; }
`,
  fragment: /* glsl */ `${VARYINGS}
void coverFragment(inout vec4 color) {
  float fromAxis = length(vec2(vLinePixel.x - clamp(vLinePixel.x, 0.0, vLineSize.x), vLinePixel.y));
  color.a *= clamp(vLineSize.y + 0.5 - fromAxis, 0.0, 1.0);
}
`,
};
