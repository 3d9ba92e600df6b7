import { PACKING_GLSL } from '../../shared/particles/packing.js';
import { LOOK, SPRITE, SPRITE_FACINGS } from '../../shared/particles/sprites.js';
import { QUAD_GLSL } from '../gpu/quad-geometry.js';
import type { VertexFactory } from '../materials/index.js';
import { EMITTER_FRAMES_GLSL } from './emitter-frames.js';

const facing = (name: (typeof SPRITE_FACINGS)[number]) => SPRITE_FACINGS.indexOf(name);

const VARYINGS = /* glsl */ `
varying vec2 vSpriteCorner;
varying vec4 vSpriteUvs;
varying float vSpriteFrameMix;
`;

/** Every sprite setting is a uniform, so all sprites of one material share a program. */
export const SPRITE_FACTORY: VertexFactory = {
  name: 'sprite',
  shouldCache: (_material, pass) => pass === 'color',
  normals: true,
  vertex: /* glsl */ `
${QUAD_GLSL}${PACKING_GLSL}${EMITTER_FRAMES_GLSL}${VARYINGS}
uniform highp usampler2D records;
uniform highp usampler2D drawOrder;
uniform bool sorted;
uniform int recordWords;
uniform float blend;
uniform int facing;
uniform vec3 facingAxis;
uniform float stretchTicks;
uniform vec2 cells;
uniform bool blendFrames;

uvec2 fetchWords(int record, int word) { return texelFetch(records, texelOf((record * recordWords + word) >> 1), 0).xy; }

vec2 cellUv(float frame, vec2 corner) {
  vec2 grid = max(cells, 1.0);
  float cell = mod(frame, grid.x * grid.y);
  float row = floor((cell + 0.5) / grid.x);
  return (vec2(cell - row * grid.x, grid.y - 1.0 - row) + corner) / grid;
}

vec3 unitOr(vec3 vector, vec3 fallback) { return dot(vector, vector) > 1e-16 ? normalize(vector) : fallback; }

void fetchVertex(inout Vertex vertex) {
  int record = quadIndex();
  if (sorted) record = int(texelFetch(drawOrder, texelOf(record >> 2), 0)[record & 3]);
  uvec4 place = uvec4(fetchWords(record, ${SPRITE.position}), fetchWords(record, ${SPRITE.position + 2}));
  uvec2 look = fetchWords(record, ${SPRITE.color});
  uvec2 more = recordWords > ${SPRITE.turnAndFrame} ? fetchWords(record, ${SPRITE.turnAndFrame}) : uvec2(0);
  uvec2 halves = recordWords > ${SPRITE.dynamic} ? fetchWords(record, ${SPRITE.dynamic}) : uvec2(0);

  EmitterFrame frame = fetchFrame(look.y >> ${LOOK.emitter});
  vec3 moved = mat3(frame.matrix) * unpackDisplacement(place.w);
  vec3 center = frame.matrix * vec4(uintBitsToFloat(place.xyz), 1.0) - moved * (1.0 - blend);
  float size = unpackSize(look.y & ${2 ** LOOK.colorExponent - 1}u) * frame.scale;
  vec2 turnAndFrame = unpackUnorm2x16(more.x);

  mat3 view = transpose(mat3(modelViewMatrix));
  vec3 right = view[0];
  vec3 up = view[1];
  vec3 toEye = isOrthographic ? view[2] : unitOr(view * -(modelViewMatrix * vec4(center, 1.0)).xyz, view[2]);
  float trail = 0.0;
  if (facing == ${facing('velocity')}) {
    vec3 across = moved - toEye * dot(moved, toEye);
    up = unitOr(across, up);
    right = unitOr(cross(up, toEye), right);
    trail = size > 0.0 ? length(across) * stretchTicks : 0.0;
  } else if (facing != ${facing('camera')}) {
    vec3 axis = unitOr(mat3(frame.matrix) * facingAxis, up);
    bool aboutAxis = facing == ${facing('axis')};
    right = aboutAxis ? unitOr(cross(axis, toEye), right) : unitOr(cross(axis, vec3(0, 0, 1)), vec3(1, 0, 0));
    up = aboutAxis ? axis : cross(axis, right);
  }

  vec2 corner = quadCorner();
  float angle = turnAndFrame.x * PI2;
  vec2 offset = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (corner - 0.5);
  vec3 outward = right * offset.x + up * offset.y;
  vertex.position = center + outward * size + up * trail * (offset.y - 0.5);
  // Bent outward, so that a lit sprite shades as a puff and not as a card.
  vertex.normal = normalize(cross(right, up) + (facing == ${facing('plane')} ? vec3(0) : outward * 1.5));
  vertex.particleColor = unpackColor(look.x, (look.y >> ${LOOK.colorExponent}) & ${2 ** (LOOK.emitter - LOOK.colorExponent) - 1}u);
  vertex.dynamic = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
  uint mixed = more.y * 0x9e3779b9u;
  vertex.random = float(((mixed ^ (mixed >> 15)) * 0x21f0aaadu) >> 8) / 16777216.0;

  // The nudge keeps a whole frame whole through its 16 bits.
  float cell = (turnAndFrame.y + 1.0 / 65535.0) * cells.x * cells.y;
  vertex.uv = cellUv(floor(cell), corner);
  vSpriteUvs = vec4(vertex.uv, cellUv(floor(cell) + 1.0, corner));
  vSpriteFrameMix = blendFrames ? fract(cell) : 0.0;
  vSpriteCorner = corner * 2.0 - 1.0;
}`,
  fragment: /* glsl */ `
${VARYINGS}
uniform sampler2D spriteMap;
uniform bool textured;
uniform float softness;

void coverFragment(inout vec4 color) {
  if (textured) color *= mix(texture(spriteMap, vSpriteUvs.xy), texture(spriteMap, vSpriteUvs.zw), vSpriteFrameMix);
  if (softness < 0.0) return;
  float radius = length(vSpriteCorner);
  color.a *= 1.0 - smoothstep(1.0 - max(softness, min(fwidth(radius), 1.0)), 1.0, radius);
}`,
};
