import { MIXED, PAGE_BITS, SCALE_AND_COLOR, SCHEDULE, TRACK } from '../../shared/meshes/instance-records.js';
import { QUATERNION_BIAS } from '../../shared/pose-blend.js';
import { RigidFactories } from '../copies/rigid-factories.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';

/** Does what `InstanceReader` does. The columns lie in one texture, and the uniforms give the first texel of each. */
export const INSTANCE_FACTORIES = /* @__PURE__ */ new RigidFactories({
  name: 'mesh',
  fetch: /* glsl */ `${RANDOM_GLSL}
uniform highp sampler2D instances;
uniform ivec4 positionColumns;
uniform ivec4 quaternionColumns;
uniform int scaleAndColorColumn;
uniform int capacity;
uniform int seed;
uniform float now;
uniform float span;

vec4 texelAt(int index) { return texelFetch(instances, texelOf(index), 0); }

vec3 positionAt(int column, int id) {
  int first = column + ((id * 3) >> 2), skipped = (id * 3) & 3;
  vec4 low = texelAt(first), high = low;
  if (skipped > 1) high = texelAt(first + 1);
  return skipped == 0 ? low.xyz : skipped == 1 ? low.yzw : skipped == 2 ? vec3(low.zw, high.x) : vec3(low.w, high.xy);
}

// Gives the columns of the last sample that is due and of the first that is not, and returns the blend between them.
float findSamples(ivec4 columns, int id, out int from, out int to) {
  // The page's schedule, and then the instance's if they differ. As a loop, even a software rasteriser skips the second.
  vec4 schedule;
  int place = capacity + (id >> ${PAGE_BITS});
  do {
    schedule = texelAt(columns[${TRACK.schedules}] + place);
    place = place == id ? -1 : id;
  } while (schedule[${SCHEDULE.newest}] == float(${MIXED}) && place >= 0);
  // Samples take the columns in turn, so this puts them in order, oldest first.
  float newest = schedule[${SCHEDULE.newest}];
  vec3 dues = newest == 0.0 ? schedule.yzx : newest == 1.0 ? schedule.zxy : schedule.xyz;
  ivec3 samples = newest == 0.0 ? columns.yzx : newest == 1.0 ? columns.zxy : columns.xyz;
  from = now >= dues.z ? samples.z : now >= dues.y ? samples.y : samples.x;
  to = now >= dues.y ? samples.z : now >= dues.x ? samples.y : samples.x;
  vec2 way = now >= dues.y ? dues.yz : dues.xy;
  return from == to ? 0.0 : max(1.0 - (way.y - now) / min(way.y - way.x, span), 0.0);
}

Copy fetchCopy(int id, inout Vertex vertex) {
  // Batches have seeds in a row. The factor puts their ranges of ids far apart.
  vertex.random = randomOf(uint(id + 1) + uint(seed) * 0x85ebca6bu);
  int record = scaleAndColorColumn + id * ${SCALE_AND_COLOR.stride / 4};
  vec4 scaleAndShown = texelAt(record + ${SCALE_AND_COLOR.scale / 4});
  if (scaleAndShown.w == 0.0) return Copy(vec3(1e18), vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec4(0.0));
  int from, to;
  float blend = findSamples(positionColumns, id, from, to);
  vec3 origin = positionAt(from, id), position = origin - anchor;
  if (blend > 0.0) position += (positionAt(to, id) - origin) * blend;
  blend = findSamples(quaternionColumns, id, from, to);
  vec4 quaternion = texelAt(from + id);
  if (blend > 0.0) {
    vec4 goal = texelAt(to + id);
    quaternion = mix(quaternion, dot(quaternion, goal) < 0.0 ? -goal : goal, blend);
  }
  quaternion.w += ${QUATERNION_BIAS};
  return Copy(position, normalize(quaternion), scaleAndShown.xyz, texelAt(record + ${SCALE_AND_COLOR.color / 4}));
}
`,
});
