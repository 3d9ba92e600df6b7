import { SCALE_AND_COLOR } from '../../shared/meshes/instance-records.js';
import { RigidFactories } from '../copies/rigid-factories.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';

/** Reads the position and quaternion that an `InstancePoses` has worked out for this frame. */
export const INSTANCE_FACTORIES = /* @__PURE__ */ new RigidFactories({
  name: 'mesh',
  fetch: /* glsl */ `${RANDOM_GLSL}
uniform highp sampler2D instances;
uniform highp usampler2DArray poses;
uniform int scaleAndColorColumn;
uniform int seed;

vec4 poseAt(int texel) { return uintBitsToFloat(texelFetch(poses, ivec3(texelOf(texel), 0), 0)); }

Copy fetchCopy(int id, inout Vertex vertex) {
  // Batches have seeds in a row. The factor puts their ranges of ids far apart.
  vertex.random = randomOf(uint(id + 1) + uint(seed) * 0x85ebca6bu);
  int record = scaleAndColorColumn + id * ${SCALE_AND_COLOR.stride / 4};
  vec4 scaleAndShown = texelFetch(instances, texelOf(record + ${SCALE_AND_COLOR.scale / 4}), 0);
  if (scaleAndShown.w == 0.0) return Copy(vec3(1e18), vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec4(0.0));
  vec4 color = texelFetch(instances, texelOf(record + ${SCALE_AND_COLOR.color / 4}), 0);
  return Copy(poseAt(id * 2).xyz - anchor, poseAt(id * 2 + 1), scaleAndShown.xyz, color);
}
`,
});
