import { SPRITE } from '../../shared/particles/sprites.js';
import { CONSTANT_COLOR } from '../backend/shaders/early-output.js';
import type { VertexFactory } from '../materials/index.js';
import { PARTICLE_TEXTURE_GLSL } from './particle-texture.js';
import { quadRecordGlsl } from './quads-proxy.js';
import type { RecordSource } from './record-source.js';

/** A quad that faces the camera: the usual sprite. What a material does not read is left out by the compiler. */
export const billboardFactory = (textured: boolean, source?: RecordSource): VertexFactory => ({
  name: 'sprite',
  shouldCache: (_material, pass) => pass === 'color',
  normals: true,
  vertex: /* glsl */ `
${quadRecordGlsl(source)}
varying vec2 ${textured ? 'vBillboardUv' : 'vBillboardCorner'};
void fetchVertex(inout Vertex vertex) {
  int record = recordAt(quadIndex());
  Point point = fetchPoint(record);
  uvec2 halves = fetchWords(record, ${SPRITE.dynamic});
  mat3 view = viewAxes();
  vec2 corner = quadCorner();
  vec3 front = cross(view[0], view[1]);
  // Under a mirrored root the camera's axes are left-handed, and the quad would turn its back.
  if (dot(front, view[2]) < 0.0) {
    corner.x = 1.0 - corner.x;
    front = -front;
  }
  float angle = float(point.spare) * (PI2 / 65535.0);
  vec3 outward = view * vec3(mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * (corner - 0.5), 0.0);
  vertex.position = point.position + outward * point.size;
  // Bent outward, so that a lit sprite shades as a puff and not as a card.
  vertex.normal = normalize(front + outward * 1.5);
  vertex.particleColor = point.color;
  vertex.dynamic = vec4(unpackHalf2x16(halves.x), unpackHalf2x16(halves.y));
  vertex.random = randomOf(fetchWords(record, ${SPRITE.frame}).y);
  vertex.uv = corner;
  ${textured ? 'vBillboardUv = corner' : 'vBillboardCorner = corner * 2.0 - 1.0'};
}`,
  fragment: /* glsl */ `
${textured ? '' : CONSTANT_COLOR}${PARTICLE_TEXTURE_GLSL}
varying vec2 ${textured ? 'vBillboardUv' : 'vBillboardCorner'};
void coverFragment(inout vec4 color) {
  ${textured ? 'color *= texture(particleMap, vBillboardUv);' : ''}
  fadeToEdge(color, length(${textured ? 'vBillboardUv * 2.0 - 1.0' : 'vBillboardCorner'}));
}`,
});
