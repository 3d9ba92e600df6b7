import { BYTE_MAX, CHANNEL_BITS, CHANNEL_MAX } from '../../shared/lines/line-records.js';

/** Declares `unpackColor`, which takes alpha from the low byte of its second word. */
export const COLOR_GLSL = /* glsl */ `
vec4 unpackColor(uvec2 words) {
  uvec3 channels = (words.xxx >> uvec3(0, ${CHANNEL_BITS}, ${2 * CHANNEL_BITS})) & ${CHANNEL_MAX}u;
  vec3 root = vec3(channels) / ${CHANNEL_MAX}.0;
  return vec4(root * root, float(words.y & ${BYTE_MAX}u) / ${BYTE_MAX}.0);
}
`;
