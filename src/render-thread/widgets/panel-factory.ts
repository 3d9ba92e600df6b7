import { defineLayout } from '../../shared/layout.js';
import { QUAD_GLSL } from '../backend/quad-geometry.js';
import { RECORD_TEXTURE_GLSL } from '../backend/record-texture.js';
import type { VertexFactory } from '../materials/index.js';

/** At a full turn, a segment strays from the true circle by an eight-hundredth of the radius. */
export const SEGMENTS = 64;
/** A bent panel is drawn twice: its inner face and then its outer one, which is always the nearer of the two. */
export const CURVED_QUADS = 2 * SEGMENTS;

/** From this alpha up, a translucent panel hides the lines and particles behind it. */
export const HIDING_ALPHA = 0.9;

export const PANEL_PASS = { color: 0, depth: 1, screen: 2 };

/** `matrix` is three rows. `texels` is the picture's corner and size in its target. `winding` is -1 when mirrored. */
export const SHOWN_PANEL = defineLayout({
  matrix: 12,
  size: 2,
  arc: 1,
  twoSided: 1,
  texels: 4,
  tint: 4,
  winding: 1,
  usesAlpha: 1,
  cutoff: 1,
  solid: 1,
});

/** The tint and the style are the same at each corner, and arrive with a rounding error. */
const VARYINGS = /* glsl */ `
uniform highp int panelPass;
varying vec2 vPanelUv;
varying vec4 vPanelTint;
varying vec4 vPanelStyle;`;

export const BEND_GLSL = /* glsl */ `
/** sin(a) / a up to half a turn. A GPU's own sine is too coarse near 0. */
float panelSinc(float angle) {
  float square = angle * angle, sum = 1.0;
  for (float term = 14.0; term > 0.0; term -= 2.0) sum = 1.0 - sum * square / (term * (term + 1.0));
  return sum;
}

/** The point at uv, from the middle of a surface whose shape is its width, height and arc. */
vec3 panelBend(vec2 uv, vec3 shape) {
  float angle = (uv.x - 0.5) * shape.z, halfSinc = panelSinc(angle / 2.0);
  vec2 unrolled = (uv - 0.5) * shape.xy;
  return vec3(unrolled.x * panelSinc(angle), unrolled.y, unrolled.x * angle * halfSinc * halfSinc / 2.0);
}`;

/** Bends each panel in the vertex shader, so an arc that animates changes one number. */
export const PANEL_FACTORY: VertexFactory = {
  name: 'panel',
  shouldCache: (_material, pass) => pass === 'color',
  projects: true,
  vertex: /* glsl */ `${QUAD_GLSL}${RECORD_TEXTURE_GLSL}${VARYINGS}
uniform highp sampler2D panelRecords;
uniform int firstPanel;
uniform bool panelsCurve;
vec3 panelPlace;
${BEND_GLSL}
vec4 panelField(int offset) {
  int panel = firstPanel + quadIndex() / (panelsCurve ? ${CURVED_QUADS} : 1);
  return texelFetch(panelRecords, texelOf((panel * ${SHOWN_PANEL.stride} + offset) / 4), 0);
}

void fetchVertex(inout Vertex vertex) {
  vec4 shape = panelField(${SHOWN_PANEL.size}), texels = panelField(${SHOWN_PANEL.texels});
  vec2 uv = quadCorner();
  // 1 shows the front, -1 the back, and 0 both.
  float side = 1.0 - shape.w;
  if (panelsCurve) {
    uv.x = (uv.x + float(quadIndex() % ${SEGMENTS})) / ${SEGMENTS}.0;
    side = (quadIndex() % ${CURVED_QUADS} < ${SEGMENTS}) == (shape.z > 0.0) ? 1.0 : -1.0;
    if (side < -shape.w) uv = vec2(0.0);
  }
  panelPlace = vec4(panelBend(uv, shape.xyz), 1.0) * mat3x4(panelField(0), panelField(4), panelField(8));
  vertex.position = panelPlace;
  vPanelUv = texels.xy + uv * texels.zw;
  vPanelTint = panelField(${SHOWN_PANEL.tint});
  vPanelStyle = panelField(${SHOWN_PANEL.winding}) * vec4(side, 1.0, 1.0, 1.0);
}

vec4 projectVertex(vec4 viewPosition) {
  return panelPass == ${PANEL_PASS.screen} ? vec4(panelPlace.xy, 0.5, 1.0) : projectionMatrix * viewPosition;
}`,
  fragment: /* glsl */ `${VARYINGS}
uniform sampler2D panelPictures;

void coverFragment(inout vec4 color) {
  // Filtered while premultiplied, so that clear texels lend no dark fringe. A finer mipmap keeps small text sharp.
  vec4 texel = texture(panelPictures, vPanelUv / vec2(textureSize(panelPictures, 0)), -0.6);
  color = vPanelTint * (vPanelStyle.y > 0.5 ? vec4(texel.rgb / max(texel.a, 1e-4), texel.a) : vec4(texel.rgb, 1.0));
  float cutoff = panelPass == ${PANEL_PASS.depth} ? ${HIDING_ALPHA} : vPanelStyle.z;
  if (color.a < cutoff - 1e-4 || vPanelStyle.x * (gl_FrontFacing ? 1.0 : -1.0) < -0.5) discard;
  color.a = panelPass == ${PANEL_PASS.depth} ? 0.0 : max(color.a, round(vPanelStyle.w));
}`,
};
