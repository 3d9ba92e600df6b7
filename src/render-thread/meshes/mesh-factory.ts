import { RigidFactories } from '../copies/rigid-factories.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';
import { PAINT_GLSL } from '../paint/paint-uniforms.js';
import { MESH_RECORD } from './mesh-pool.js';

const texel = (field: number) => `texelFetch(meshes, texelOf(first + ${field / 4}), 0)`;

export const MESH_FACTORIES = /* @__PURE__ */ new RigidFactories({
  name: 'mesh',
  centred: true,
  fetch: /* glsl */ `${PAINT_GLSL}${RANDOM_GLSL}
uniform highp sampler2D meshes;
Copy fetchCopy(int index, inout Vertex vertex) {
  int first = index * ${MESH_RECORD.stride / 4};
  vec4 metres = ${texel(MESH_RECORD.metres)}, rest = ${texel(MESH_RECORD.rest)}, scale = ${texel(MESH_RECORD.scale)};
  vertex.random = randomOf(uint(scale.w));
  vertex.finish = vec2(metres.w, rest.w);
  applyPaint(vertex);
  // In integers, which no compiler may reorder with the sum that follows.
  vec3 position = vec3(ivec3(metres.xyz) - ivec3(anchor)) + rest.xyz;
  return Copy(position, ${texel(MESH_RECORD.quaternion)}, scale.xyz, ${texel(MESH_RECORD.color)});
}
`,
});
