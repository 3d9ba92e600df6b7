import { SPRITE, SPRITE_FACINGS } from '../../shared/particles/sprites.js';
import type { VertexFactory } from '../materials/index.js';
import { PARTICLE_TEXTURE_GLSL } from './particle-texture.js';
import { quadRecordGlsl } from './quads-proxy.js';
import type { RecordSource } from './record-source.js';

const facing = (name: (typeof SPRITE_FACINGS)[number]) => SPRITE_FACINGS.indexOf(name);

const VARYINGS = /* glsl */ `
varying vec2 vSpriteCorner;
varying vec4 vSpriteUvs;
varying float vSpriteFrameMix;
`;

/** For sprites that are no billboards. Their settings are uniforms, so those of one material share a program. */
export const spriteFactory = (source?: RecordSource): VertexFactory => ({
  name: 'sprite',
  shouldCache: (_material, pass) => pass === 'color',
  normals: true,
  vertex: /* glsl */ `
${quadRecordGlsl(source)}${VARYINGS}
uniform int facing;
uniform vec3 facingAxis;
uniform float stretchTicks;
uniform vec2 cells;
uniform bool blendFrames;

vec2 cellUv(float frame, vec2 corner) {
  vec2 grid = max(cells, 1.0);
  float cell = floor(mod(frame + 0.5, grid.x * grid.y));
  float row = floor((cell + 0.5) / grid.x);
  return (vec2(cell - row * grid.x, grid.y - 1.0 - row) + corner) / grid;
}

void fetchVertex(inout Vertex vertex) {
  int record = recordAt(quadIndex());
  Point point = fetchPoint(record);
  uvec2 more = fetchWords(record, ${SPRITE.frame});
  uvec2 halves = fetchWords(record, ${SPRITE.dynamic});

  mat3 view = viewAxes();
  vec3 right = view[0];
  vec3 up = view[1];
  vec3 toEye = toEyeFrom(point.position);
  float trail = 0.0;
  if (facing == ${facing('velocity')}) {
    vec3 across = point.moved - toEye * dot(point.moved, toEye);
    up = unitOr(across, up);
    right = unitOr(cross(up, toEye), right);
    trail = point.size > 0.0 ? length(across) * stretchTicks : 0.0;
  } else if (facing != ${facing('camera')}) {
    vec3 axis = unitOr(mat3(point.frame.matrix) * facingAxis, up);
    bool aboutAxis = facing == ${facing('axis')};
    right = aboutAxis ? unitOr(cross(axis, toEye), right) : unitOr(cross(axis, vec3(0, 0, 1)), vec3(1, 0, 0));
    up = aboutAxis ? axis : cross(axis, right);
  }

  vec2 corner = quadCorner();
  vec3 front = cross(right, up);
  // Under a mirrored root the camera's axes are left-handed, and the quad would turn its back.
  if (facing == ${facing('camera')} && dot(front, view[2]) < 0.0) {
    corner.x = 1.0 - corner.x;
    front = -front;
  }
  float angle = float(point.spare) * (PI2 / 65535.0);
  vec2 offset = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (corner - 0.5);
  vec3 outward = right * offset.x + up * offset.y;
  vertex.position = point.position + outward * point.size + up * trail * (offset.y - 0.5);
  // Bent outward, so that a lit sprite shades as a puff and not as a card.
  vertex.normal = normalize(front + (facing == ${facing('plane')} ? vec3(0) : outward * 1.5));
  vertex.particleColor = point.color;
  vertex.dynamic = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
  vertex.random = randomOf(more.y);

  float cell = uintBitsToFloat(more.x);
  vertex.uv = cellUv(floor(cell), corner);
  vSpriteUvs = vec4(vertex.uv, cellUv(floor(cell) + 1.0, corner));
  vSpriteFrameMix = blendFrames ? fract(cell) : 0.0;
  vSpriteCorner = corner * 2.0 - 1.0;
}`,
  fragment: /* glsl */ `
${VARYINGS}
${PARTICLE_TEXTURE_GLSL}
uniform float depthFade;
// The lower right quarter of the projection matrix, by columns.
uniform vec4 depthProjection;
uniform highp sampler2D sceneDepth;

float viewDepth(float windowDepth) {
#ifdef USE_LOGARITHMIC_DEPTH_BUFFER
  if (vIsPerspective != 0.0) return exp2(windowDepth * 2.0 / logDepthBufFC) - 1.0;
#endif
#ifdef USE_REVERSED_DEPTH_BUFFER
  float z = windowDepth;
#else
  float z = windowDepth * 2.0 - 1.0;
#endif
  return (z * depthProjection.w - depthProjection.z) / (z * depthProjection.y - depthProjection.x);
}

void coverFragment(inout vec4 color) {
  if (textured) color *= mix(texture(particleMap, vSpriteUvs.xy), texture(particleMap, vSpriteUvs.zw), vSpriteFrameMix);
  if (depthFade > 0.0) {
    float behind = viewDepth(texelFetch(sceneDepth, ivec2(gl_FragCoord.xy), 0).r);
    float own = depthProjection.y == 0.0 ? viewDepth(gl_FragCoord.z) : 1.0 / gl_FragCoord.w;
    fadeBy(color, clamp((behind - own) / depthFade, 0.0, 1.0));
  }
  fadeToEdge(color, length(vSpriteCorner));
}`,
});
