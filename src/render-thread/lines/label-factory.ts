import { defineLayout } from '../../shared/layout.js';
import { QUAD_GLSL } from '../backend/quad-geometry.js';
import { RECORD_TEXTURE_GLSL } from '../backend/record-texture.js';
import type { VertexFactory } from '../materials/index.js';
import { COLOR_GLSL } from './color-glsl.js';

/** One texel. All but `label` are pairs of device pixels, and `offset` is from the anchor, to the right and down. */
export const GLYPH = defineLayout({ label: 1, offset: 1, spot: 1, size: 1 });

/** One texel: where a label is in this frame. A hidden one has no alpha. */
export const ANCHOR = defineLayout({ pixel: 1, depth: 1, color: 1, alpha: 1 });

export function packPair(x: number, y: number): number {
  return (x & 0xffff) | (y << 16);
}

const VARYINGS = /* glsl */ `
varying vec2 vGlyphPixel;
varying vec2 vGlyphSpot;
`;

/** Each glyph is a quad on whole pixels, so that the atlas is copied and never resampled. */
export const LABEL_FACTORY: VertexFactory = {
  name: 'label',
  shouldCache: (_material, pass) => pass === 'color',
  projects: true,
  vertex: /* glsl */ `${QUAD_GLSL}${RECORD_TEXTURE_GLSL}${COLOR_GLSL}${VARYINGS}
uniform highp usampler2D labelGlyphs;
uniform highp usampler2D labelAnchors;
uniform vec2 labelViewport;
vec4 glyphCorner;

vec2 unpackPair(uint word) { return vec2(int(word << 16) >> 16, int(word) >> 16); }

void fetchVertex(inout Vertex vertex) {
  uvec4 glyph = texelFetch(labelGlyphs, texelOf(quadIndex()), 0);
  uvec4 anchor = texelFetch(labelAnchors, texelOf(int(glyph.x)), 0);
  vertex.particleColor = unpackColor(anchor.zw);
  vGlyphPixel = vec2(quadCorner().x, 1.0 - quadCorner().y) * unpackPair(glyph.w);
  vGlyphSpot = unpackPair(glyph.z);
  vec2 place = (unpackPair(anchor.x) + unpackPair(glyph.y) + vGlyphPixel) / labelViewport * 2.0 - 1.0;
  glyphCorner = anchor.w == 0u ? vec4(2.0, 2.0, 2.0, 1.0) : vec4(place.x, -place.y, uintBitsToFloat(anchor.y), 1.0);
}

vec4 projectVertex(vec4 viewPosition) { return glyphCorner; }
`,
  fragment: /* glsl */ `${VARYINGS}
uniform sampler2D labelAtlas;

void coverFragment(inout vec4 color) {
#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
  // The anchor's depth is a logarithm already.
  gl_FragDepth = gl_FragCoord.z;
#endif
  ivec2 pixel = ivec2(vGlyphPixel), spot = ivec2(vGlyphSpot + 0.5);
  vec4 ink = texelFetch(labelAtlas, spot + pixel, 0);
  // A shadow one pixel down and to the right keeps light text legible on a light scene.
  float shadow = 0.8 * texelFetch(labelAtlas, spot + max(pixel - 1, 0), 0).a;
  float cover = ink.a + shadow * (1.0 - ink.a);
  color *= vec4(pow(ink.rgb / max(cover, 1e-4), vec3(2.2)), cover);
}
`,
};
