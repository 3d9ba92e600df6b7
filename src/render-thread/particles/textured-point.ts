import type { PointShape } from './point-sprite-factory.js';

/** A turned square with a texture, cut out of the upright point that holds it. */
export const TEXTURED_POINT: PointShape = {
  // That has up to twice its pixels.
  maxPixels: 16,
  varyings: /* glsl */ `
varying vec4 vSquareCenters; // its own, and the point's
varying vec4 vSquare; // the cosine and the sine of its turn; its side, and the point's
`,
  vertex: /* glsl */ `
  float angle = float(point.spare) * (PI2 / 65535.0);
  vec2 turn = vec2(cos(angle), sin(angle));
  side *= abs(turn.x) + abs(turn.y);`,
  placed: /* glsl */ `
  vSquareCenters = vec4(center, placed);
  vSquare = vec4(turn, pixels, gl_PointSize);`,
  fragment: /* glsl */ `
uniform bool multisampled;

// The share of a pixel that a square covers.
float coverOf(vec2 offset, float side) {
  vec2 shares = clamp((side + 1.0) * 0.5 - abs(offset), 0.0, min(side, 1.0));
  return shares.x * shares.y;
}

void coverFragment(inout vec4 color) {
  vec2 offset = (gl_FragCoord.xy - vSquareCenters.xy) * mat2(vSquare.xy, -vSquare.y, vSquare.x);
  vec2 corner = offset / vSquare.z;
  color *= texture(particleMap, corner + 0.5);
  fadeToEdge(color, length(corner) * 2.0);
  // Of the samples that the point covers, this is the square's share.
  float share = coverOf(offset, vSquare.z) / max(coverOf(gl_FragCoord.xy - vSquareCenters.zw, vSquare.w), 1e-3);
  fadeBy(color, multisampled ? min(share, 1.0) : step(max(abs(corner.x), abs(corner.y)), 0.5));
}`,
};
