import { BYTE_MAX, KIND, LOOP_SIZE, PHASE_STEPS, STROKE, STYLE } from '../../shared/lines/line-records.js';
import { QUAD_GLSL } from '../backend/quad-geometry.js';
import { RECORD_TEXTURE_GLSL } from '../backend/record-texture.js';
import type { VertexFactory } from '../materials/index.js';
import { COLOR_GLSL } from './color-glsl.js';

const STYLE_TEXELS = STYLE.stride / 2;

/**
 * Places are in pixels, along the line from its start and across it. All but the first are the same at each corner, and
 * arrive with a rounding error.
 */
const VARYINGS = /* glsl */ `
uniform highp int lineKind;
varying vec2 vLinePixel;
varying vec4 vLine; // its length; its radius at each end; a dash's share of the period
varying vec4 vLineDash; // for each end, periods along the path over w; for each end, 1 over w
varying vec4 vLineBefore; // the ends of the line before it
varying vec2 vLineBeforeRadii; // 0 if there is none
`;

/** Each line is a quad round a capsule in screen space. The fragment stage cuts the capsule out, with a smooth edge. */
export const LINE_FACTORY: VertexFactory = {
  name: 'line',
  shouldCache: (_material, pass) => pass === 'color',
  projects: true,
  vertex: /* glsl */ `${QUAD_GLSL}${RECORD_TEXTURE_GLSL}${COLOR_GLSL}${VARYINGS}
uniform highp usampler2D lineElements;
uniform highp usampler2D lineStyles;
uniform int lineTexels;
// 0 if each element follows a style of its own.
uniform int lineStyleCount;
uniform vec3 eyeCoarse;
uniform vec3 eyeFine;
uniform vec2 viewportPixels;
uniform float pixelRatio;
vec4 lineCorner;

uvec2 styleAt(int texel) { return texelFetch(lineStyles, texelOf(texel), 0).xy; }
vec2 floatsAt(int texel) { return uintBitsToFloat(texelFetch(lineElements, texelOf(texel), 0).xy); }

// The first texel of the last style that starts at or before an element.
int findStyle(int element) {
  int low = 0;
  for (int high = lineStyleCount; high - low > 1;) {
    int middle = (low + high) >> 1;
    if (int(styleAt(middle * ${STYLE_TEXELS} + ${STYLE.first >> 1}).y) <= element) low = middle;
    else high = middle;
  }
  return low * ${STYLE_TEXELS};
}

vec4 toClip(vec3 origin, vec3 point) {
  return projectionMatrix * vec4(mat3(modelViewMatrix) * (((origin - eyeCoarse) + point) - eyeFine), 1.0);
}

// Narrows a span of the line to the inner side of a plane, given how far inside it each end lies.
void keepInside(inout vec2 span, float from, float to) {
  if (from < 0.0) span.x = max(span.x, to < 0.0 ? 2.0 : from / (from - to));
  else if (to < 0.0) span.y = min(span.y, from / (from - to));
}

// Cuts a line to the frustum before dividing by w, since an end behind the eye would land on the wrong side of the
// screen. Its radius in pixels is radius.x + radius.y / w. The ends come back as pixels, depth and w.
vec2 project(inout vec4 from, inout vec4 to, vec2 radius) {
  vec3 bounds = vec3(1.0 + 2.0 * (radius.x + 1.0) / viewportPixels, 1.0);
  vec3 margin = vec3(2.0 * radius.y / viewportPixels, 0.0);
  vec2 span = vec2(0.0, 1.0);
  for (int axis = 0; axis < 3; axis++) {
    vec2 limits = bounds[axis] * vec2(from.w, to.w) + margin[axis];
    keepInside(span, limits.x + from[axis], limits.y + to[axis]);
    keepInside(span, limits.x - from[axis], limits.y - to[axis]);
  }
  vec4 start = mix(from, to, span.x);
  vec4 end = mix(from, to, span.y);
  vec3 scale = vec3(viewportPixels * 0.5, 1.0);
  from = vec4(start.xyz / start.w * scale, start.w);
  to = vec4(end.xyz / end.w * scale, end.w);
  return span;
}

void fetchVertex(inout Vertex vertex) {
  int element = quadIndex() * lineTexels;
  int style = element;
  if (lineStyleCount > 0) style = findStyle(quadIndex());
  else element += ${STYLE_TEXELS};
  vec3 origin = uintBitsToFloat(uvec3(styleAt(style), styleAt(style + 1).x));
  uvec2 colorAndStroke = styleAt(style + ${STYLE.color / 2});
  vec2 thicknessAndPeriod = uintBitsToFloat(styleAt(style + ${STYLE.thickness / 2}));
  uint stroke = colorAndStroke.y;
  vec2 middle = floatsAt(element + 1);
  vec3 first = vec3(floatsAt(element), middle.x);
  vec3 second = vec3(middle.y, floatsAt(element + 2));
  vec3 third = lineKind == ${KIND.line} ? first : vec3(floatsAt(element + 3), floatsAt(element + 4).x);
  vec2 corner = quadCorner();
  vertex.particleColor = unpackColor(colorAndStroke);
  lineCorner = vec4(2.0, 2.0, 2.0, 1.0);
  if (vertex.particleColor.a == 0.0) return;
  if (lineKind >= ${KIND.solid}) {
    lineCorner = toClip(origin, corner.y > 0.5 ? third : corner.x > 0.5 ? second : first);
    return;
  }

  bool inWorld = (stroke & ${1 << STROKE.worldUnits}u) != 0u;
  float unitPixels = abs(projectionMatrix[1][1]) * viewportPixels.y * 0.5;
  vec2 radius = inWorld ? vec2(0.0, unitPixels) : vec2(pixelRatio, 0.0);
  radius *= thicknessAndPeriod.x * 0.5;
  vec4 start = toClip(origin, first);
  vec4 end = toClip(origin, second);
  vec4 beforeEnd = start;
  vec2 span = project(start, end, radius);
  if (span.x > span.y) return;

  vec2 perW = 1.0 / vec2(start.w, end.w);
  vec2 radii = radius.x + radius.y * perW;
  float pixels = distance(start.xy, end.xy);
  vec2 along = pixels > 1e-4 ? (end.xy - start.xy) / pixels : vec2(1.0, 0.0);
  mat2 toScreen = mat2(along, -along.y, along.x);
  vec2 reach = max(max(radii, radii.yx - pixels), 0.5) + 0.5;
  vLinePixel = vec2(corner.x < 0.5 ? -reach.x : pixels + reach.y, (corner.y * 2.0 - 1.0) * max(reach.x, reach.y));
  // With w at 1 the varyings run evenly over the screen, and depth does so by nature.
  float depth = clamp(corner.x < 0.5 ? start.z : end.z, -1.0, 1.0);
  lineCorner = vec4((start.xy + toScreen * vLinePixel) * 2.0 / viewportPixels, depth, 1.0);

  vLine = vec4(pixels, radii, 1.0);
  vLineDash = vec4(0.0, 0.0, perW);
  if (thicknessAndPeriod.y > 0.0) {
    vLine.w = float((stroke >> ${STROKE.duty}) & ${BYTE_MAX}u) / ${BYTE_MAX}.0;
    float phase = float(stroke >> ${STROKE.phase}) / ${PHASE_STEPS}.0;
    vec2 periods = phase + span * distance(first, second) / thicknessAndPeriod.y;
    // Counted from the nearer end, where an error would show.
    vLineDash.xy = (periods - floor(perW.x < perW.y ? periods.y : periods.x)) * perW;
  }
  vLineBefore = vec4(0.0);
  vLineBeforeRadii = vec2(0.0);
  if (lineKind != ${KIND.joined}) return;
  // Where all lines of a closed path cover a pixel, each would leave it to the one before. So a tiny one is drawn open.
  float loopSize = floatsAt(element + ${LOOP_SIZE >> 1}).y * length(modelViewMatrix[0].xyz);
  if (loopSize > 0.0 && loopSize * unitPixels * perW.x < 2.0 * reach.x) return;
  vec4 beforeStart = toClip(origin, third);
  span = project(beforeStart, beforeEnd, radius);
  if (span.x > span.y) return;
  vLineBefore = vec4((beforeStart.xy - start.xy) * toScreen, (beforeEnd.xy - start.xy) * toScreen);
  vLineBeforeRadii = radius.x + radius.y / vec2(beforeStart.w, beforeEnd.w);
}

vec4 projectVertex(vec4 viewPosition) { return lineCorner; }
`,
  fragment: /* glsl */ `${VARYINGS}
// A line thinner than a pixel is drawn one pixel wide and fainter, so that it does not break up.
float coverDisc(vec2 center, float radius) {
  return clamp(max(radius, 0.5) + 0.5 - distance(vLinePixel, center), 0.0, 1.0) * min(radius * 2.0, 1.0);
}

float coverCapsule(vec4 ends, vec2 radii) {
  vec2 run = ends.zw - ends.xy;
  float share = clamp(dot(vLinePixel - ends.xy, run) / max(dot(run, run), 1e-8), 0.0, 1.0);
  float cover = coverDisc(ends.xy + run * share, mix(radii.x, radii.y, share));
  if (abs(radii.x - radii.y) < 1e-3) return cover;
  return max(cover, radii.x > radii.y ? coverDisc(ends.xy, radii.x) : coverDisc(ends.zw, radii.y));
}

float periodsAt(float pixel) {
  float share = clamp(pixel / max(vLine.x, 1e-4), 0.0, 1.0);
  return mix(vLineDash.x, vLineDash.y, share) / mix(vLineDash.z, vLineDash.w, share);
}

// How much dash lies before a place. Differences of it filter the pattern, so that far dashes fade and do not flicker.
float inkUpTo(float periods) { return floor(periods) * vLine.w + min(fract(periods), vLine.w); }

void coverFragment(inout vec4 color) {
  if (lineKind >= ${KIND.solid}) return;
#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
  // three takes the distance from w, which is 1 here.
  float perW = mix(vLineDash.z, vLineDash.w, clamp(vLinePixel.x / max(vLine.x, 1e-4), 0.0, 1.0));
  if (vIsPerspective != 0.0) gl_FragDepth = log2(1.0 + 1.0 / perW) * logDepthBufFC * 0.5;
#endif
  float alpha = color.a * coverCapsule(vec4(0.0, 0.0, vLine.x, 0.0), vLine.yz);
  // Add only what takes the pixel from the alpha that the line before gives it to this line's.
  float before = vLineBeforeRadii.x > 0.0 ? color.a * coverCapsule(vLineBefore, vLineBeforeRadii) : 0.0;
  color.a = max(alpha - before, 0.0) / (1.0 - before);
  if (vLine.w > 0.999) return;
  float from = periodsAt(vLinePixel.x - 0.5);
  float width = periodsAt(vLinePixel.x + 0.5) - from;
  from = fract(from);
  color.a *= width > 1e-4 ? (inkUpTo(from + width) - inkUpTo(from)) / width : step(from, vLine.w);
}
`,
};
