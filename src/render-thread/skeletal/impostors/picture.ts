import { defineLayout } from '../../../shared/layout.js';
import { RECORD_TEXTURE_GLSL } from '../../backend/record-texture.js';

/** The atlas's side, in texels. Every GPU has room for it. */
export const ATLAS_SIZE = 2016;

/** In floats: one orthographic picture of one baked frame, in a square cell of the atlas. */
export const PICTURE = defineLayout({
  /** To bake it, its frame. To draw it, its member. */
  subject: 1,
  /** The cell's first texel, counted row by row. */
  corner: 1,
  cellSize: 1,
  /** With `middle` and `halfHeight`, the upright cylinder that the model stays in. */
  girth: 1,
  /** Where it is seen from, in the model's space. */
  azimuth: 1,
  elevation: 1,
  middle: 1,
  halfHeight: 1,
});

/** A cell's outermost texels stay empty, so that filtering takes nothing of its neighbours. */
export const BORDER = 1;

const field = (name: keyof typeof PICTURE) => `texels[${PICTURE[name] >> 2}][${PICTURE[name] & 3}]`;

/** Declares `fetchPicture(n)`, and `atlasPlace(picture, point)` for a point of it from -1 to 1. */
export const PICTURE_GLSL = /* glsl */ `${RECORD_TEXTURE_GLSL}
uniform highp sampler2D pictures;

// The axes point right, up and to the viewer. They and the extents along them are in the model's space.
struct Picture { int subject; vec3 centre; mat3 axes; vec3 extents; vec2 cellCentre; float cellSize; };

Picture fetchPicture(int index) {
  vec4 texels[2] = vec4[](texelFetch(pictures, texelOf(index * 2), 0), texelFetch(pictures, texelOf(index * 2 + 1), 0));
  vec2 angles = vec2(${field('azimuth')}, ${field('elevation')}), sines = sin(angles), cosines = cos(angles);
  vec3 right = vec3(cosines.x, 0.0, -sines.x), toward = vec3(sines.x * cosines.y, sines.y, cosines.x * cosines.y);
  float girth = ${field('girth')}, size = ${field('cellSize')};
  vec2 tilt = abs(vec2(sines.y, cosines.y));
  int corner = int(${field('corner')});
  return Picture(
    int(${field('subject')}), vec3(0.0, ${field('middle')}, 0.0), mat3(right, cross(toward, right), toward),
    vec3(girth, girth * tilt + ${field('halfHeight')} * tilt.yx),
    vec2(corner % ${ATLAS_SIZE}, corner / ${ATLAS_SIZE}) + size * 0.5, size
  );
}

vec2 atlasPlace(Picture picture, vec2 point) {
  return (picture.cellCentre + point * (picture.cellSize * 0.5 - ${BORDER}.0)) / ${ATLAS_SIZE}.0;
}
`;
