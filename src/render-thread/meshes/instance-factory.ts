import {
  MIXED,
  PAGE_BITS,
  SAMPLE_COUNT,
  SCALE_AND_COLOR,
  SCHEDULE,
  TRACK,
} from '../../shared/meshes/instance-records.js';
import { QUATERNION_BIAS } from '../../shared/pose-blend.js';
import { createCopyFactory } from '../copies/copy-factory.js';
import { RIGID_GLSL } from '../copies/part-groups.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';
import { PAINT_GLSL } from '../paint/paint-uniforms.js';

/** Does what `InstanceReader` does. The columns lie in one texture, and the uniforms give the first texel of each. */
export const INSTANCE_FACTORY = /* @__PURE__ */ createCopyFactory({
  name: 'mesh',
  pose: RIGID_GLSL,
  fetch: /* glsl */ `${PAINT_GLSL}${RANDOM_GLSL}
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
  vec4 low = texelAt(column + ((id * 3) >> 2)), high = texelAt(column + ((id * 3 + 2) >> 2));
  int skipped = (id * 3) & 3;
  return skipped == 0 ? low.xyz : skipped == 1 ? low.yzw : skipped == 2 ? vec3(low.zw, high.x) : vec3(low.w, high.xy);
}

// Gives the columns of the last sample that is due and of the first that is not, and returns the blend between them.
float findSamples(ivec4 columns, int id, out int from, out int to) {
  vec4 schedule = texelAt(columns[${TRACK.schedules}] + capacity + (id >> ${PAGE_BITS}));
  if (schedule[${SCHEDULE.newest}] == float(${MIXED})) schedule = texelAt(columns[${TRACK.schedules}] + id);
  from = to = -1;
  float start = -1e30, end = 1e30;
  for (int index = 0; index < ${SAMPLE_COUNT}; index++) {
    float due = schedule[${SCHEDULE.dues} + index];
    if (due <= now && due > start) { from = columns[${TRACK.samples} + index]; start = due; }
    else if (due > now && due < end) { to = columns[${TRACK.samples} + index]; end = due; }
  }
  if (from >= 0 && to >= 0) return max(1.0 - (end - now) / min(end - start, span), 0.0);
  from = to = max(from, to);
  return 0.0;
}

Copy fetchCopy(int id, inout Vertex vertex) {
  // Batches have seeds in a row. The factor puts their ranges of ids far apart.
  vertex.random = randomOf(uint(id + 1) + uint(seed) * 0x85ebca6bu);
  applyPaint(vertex);
  int record = scaleAndColorColumn + id * ${SCALE_AND_COLOR.stride / 4};
  vec4 scaleAndShown = texelAt(record + ${SCALE_AND_COLOR.scale / 4});
  if (scaleAndShown.w == 0.0) return Copy(vec3(1e18), vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec4(0.0));
  int from, to;
  float blend = findSamples(positionColumns, id, from, to);
  vec3 origin = positionAt(from, id);
  vec3 position = (origin - anchor) + (positionAt(to, id) - origin) * blend;
  blend = findSamples(quaternionColumns, id, from, to);
  vec4 first = texelAt(from + id), second = texelAt(to + id);
  vec4 quaternion = mix(first, dot(first, second) < 0.0 ? -second : second, blend);
  quaternion.w += ${QUATERNION_BIAS};
  return Copy(position, normalize(quaternion), scaleAndShown.xyz, texelAt(record + ${SCALE_AND_COLOR.color / 4}));
}
`,
});
