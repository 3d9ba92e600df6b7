import { LOOK, SAMPLE, SAMPLE_COUNT } from '../../shared/meshes/instance-records.js';
import { createCopyFactory } from './copy-factory.js';

const TEXEL_WORDS = 2;

/** Reads the columns of an instance batch, which lie one after another. It does what `readInstancePose` does. */
export const INSTANCE_FACTORY = /* @__PURE__ */ createCopyFactory(/* glsl */ `
uniform highp usampler2D instances;
uniform int capacity;
uniform float now;
uniform float span;

uvec2 wordsAt(int record, int field) { return texelFetch(instances, texelOf(record + field / ${TEXEL_WORDS}), 0).xy; }
vec2 floatsAt(int record, int field) { return uintBitsToFloat(wordsAt(record, field)); }

vec4 quaternionAt(int record) {
  ivec2 words = ivec2(wordsAt(record, ${SAMPLE.quaternion}));
  return vec4((words.x << 16) >> 16, words.x >> 16, (words.y << 16) >> 16, words.y >> 16);
}

Copy fetchCopy(int id) {
  int look = capacity * ${(SAMPLE_COUNT * SAMPLE.stride) / TEXEL_WORDS} + id * ${LOOK.stride / TEXEL_WORDS};
  vec4 scaleAndShown = vec4(floatsAt(look, ${LOOK.scale}), floatsAt(look, ${LOOK.scale + 2}));
  if (scaleAndShown.w == 0.0) return Copy(vec3(1e18), vec4(0.0, 0.0, 0.0, 1.0), vec3(0.0), vec4(0.0));

  int from = -1, to = -1;
  vec2 start = vec2(0.0, -1e30), end = vec2(0.0, 1e30);
  for (int column = 0; column < ${SAMPLE_COUNT}; column++) {
    int record = (column * capacity + id) * ${SAMPLE.stride / TEXEL_WORDS};
    vec2 zAndDue = floatsAt(record, ${SAMPLE.position + 2});
    if (zAndDue.y <= now && zAndDue.y > start.y) { from = record; start = zAndDue; }
    else if (zAndDue.y > now && zAndDue.y < end.y) { to = record; end = zAndDue; }
  }
  float blend = from < 0 || to < 0 ? 0.0 : max(1.0 - (end.y - now) / min(end.y - start.y, span), 0.0);
  if (from < 0) { from = to; start = end; }
  if (to < 0) { to = from; end = start; }

  vec3 origin = vec3(floatsAt(from, ${SAMPLE.position}), start.x);
  vec3 way = vec3(floatsAt(to, ${SAMPLE.position}), end.x) - origin;
  vec4 first = quaternionAt(from), second = quaternionAt(to);
  vec4 quaternion = normalize(mix(first, dot(first, second) < 0.0 ? -second : second, blend) / 32768.0);
  vec4 color = vec4(floatsAt(look, ${LOOK.color}), floatsAt(look, ${LOOK.color + 2}));
  return Copy((origin - anchor) + way * blend, quaternion, scaleAndShown.xyz, color);
}
`);
