import { PACKING_GLSL } from '../../shared/packing.js';
import { CLIP_ENTRY } from '../../shared/skeletal/baked-clips.js';
import { CLIP_CODE, JUMP_TICKS, MEMBER, MEMBER_FADE, MEMBER_SHAPE, MEMBER_TINT } from '../../shared/skeletal/crowd.js';
import { POSE_HEADER } from '../../shared/skeletal/rig.js';
import { createCopyFactory } from '../copies/copy-factory.js';
import { RIG_GLSL } from './rig-glsl.js';

/** More frames than this never lie in one cell of a clip, short of step keys that are a few milliseconds apart. */
const MOST_FRAMES_IN_A_CELL = 32;

const member = (field: keyof typeof MEMBER, part = 0) => `texels[${MEMBER[field] >> 2}][${(MEMBER[field] & 3) + part}]`;

/** Poses each instance from its member's record and the model's baked frames. Nothing of it runs on the CPU. */
export const CROWD_FACTORY = /* @__PURE__ */ createCopyFactory({
  name: 'skinned',
  pose: RIG_GLSL,
  projects: true,
  fetch: /* glsl */ `${PACKING_GLSL}
uniform highp usampler2D members;
uniform int memberTexels;
uniform int fadeTexel;
uniform int shapeTexel;
uniform int tintTexel;
uniform float tickBlend;
uniform float tickSeconds;
uniform float fadeSeconds;

uvec4 memberTexel(int texel) { return texelFetch(members, texelOf(texel), 0); }
vec4 unpackHalves(uint low, uint high) { return vec4(unpackHalf2x16(low), unpackHalf2x16(high)); }
vec4 unpackRotation(uint xy, uint zw) { return vec4(ivec4(xy << 16, xy, zw << 16, zw) >> 16); }

void addClip(uint clipCode, float seconds, float share) {
  if (share <= 0.0) return;
  vec4 clip = frameTexel(int(clipCode & ${CLIP_CODE.clipMask}u));
  int first = int(clip[${CLIP_ENTRY.firstFrame}]);
  int count = int(clip[${CLIP_ENTRY.frameCount}]);
  float duration = max(clip[${CLIP_ENTRY.duration}], 1e-9);
  if ((clipCode & ${CLIP_CODE.loops}u) != 0u) seconds = mod(seconds, duration);
  seconds = seconds > 0.0 ? min(seconds, duration) : 0.0;

  // Frames lie at the clip's keys, so they are not evenly spaced. The cell gives one at or a little before the time.
  int cell = clamp(int(seconds / duration * float(count)), 0, max(count - 1, 0));
  int frame = first + int(frameTexel((first + cell) * frameTexels)[${POSE_HEADER.cellFrame}]);
  vec4 header = frameTexel(frame * frameTexels);
  for (int tries = 0; tries < ${MOST_FRAMES_IN_A_CELL}; tries++) {
    if (seconds < header[${POSE_HEADER.nextTime}] || frame >= first + count - 2) break;
    header = frameTexel(++frame * frameTexels);
  }
  float span = header[${POSE_HEADER.nextTime}] - header[${POSE_HEADER.time}];
  float along = span > 0.0 ? clamp((seconds - header[${POSE_HEADER.time}]) / span, 0.0, 1.0) : 1.0;
  addFrame(frame, share * (1.0 - along));
  addFrame(frame + 1, share * along);
}

Copy fetchCopy(int index, inout Vertex vertex) {
  int record = index * memberTexels;
  uvec4 texels[3] = uvec4[](memberTexel(record), memberTexel(record + 1), memberTexel(record + 2));
  float back = 1.0 - tickBlend;

  vec2 steps = uintBitsToFloat(uvec2(${member('steps')} << 16, ${member('steps')} & 0xffff0000u));
  float seconds = uintBitsToFloat(${member('time')});
  if (abs(steps.x) <= ${JUMP_TICKS}.0 * tickSeconds) seconds -= steps.x * back;
  vec3 scale = vec3(max(uintBitsToFloat(${member('size')}) - steps.y * back, 0.0));
  if (shapeTexel > 0) {
    uvec4 shape = memberTexel(record + shapeTexel);
    vec3 goal = uintBitsToFloat(shape.xyz);
    vec3 blended = abs(goal - unpackDisplacement(shape[${MEMBER_SHAPE.stretch}]) * back);
    // The tick's signs chose the draw's winding, so they hold all the way.
    scale *= mix(blended, -blended, lessThan(goal, vec3(0.0)));
  }

  pose = NO_POSE;
  uvec4 fade = uvec4(0u);
  float share = 1.0;
  if (fadeTexel > 0) {
    fade = memberTexel(record + fadeTexel);
    share = clamp((uintBitsToFloat(fade[${MEMBER_FADE.elapsed}]) - tickSeconds * back) / fadeSeconds, 0.0, 1.0);
  }
  addClip(${member('clipCode')}, seconds, share);
  addClip(fade[${MEMBER_FADE.clipCode}], seconds + uintBitsToFloat(fade[${MEMBER_FADE.timeOffset}]), 1.0 - share);

  vec4 rotation = unpackRotation(${member('rotation')}, ${member('rotation', 1)});
  vec4 lastRotation = unpackRotation(${member('lastRotation')}, ${member('lastRotation', 1)});
  rotation = mix(rotation, dot(rotation, lastRotation) < 0.0 ? -lastRotation : lastRotation, back);
  rotation *= inversesqrt(max(dot(rotation, rotation), 1.0));
  vec3 position = uintBitsToFloat(texels[${MEMBER.position}].xyz) - anchor;
  position -= unpackDisplacement(${member('displacement')}) * back;

  vertex.random = float(${member('clipCode')} >> ${CLIP_CODE.randomShift}) / ${CLIP_CODE.randoms}.0;
  if (tintTexel == 0) return Copy(position, rotation, scale, vec4(1.0));
  uvec4 tint = memberTexel(record + tintTexel);
  vertex.dynamic = unpackHalves(tint[${MEMBER_TINT.dynamic}], tint[${MEMBER_TINT.dynamic + 1}]);
  return Copy(position, rotation, scale, unpackHalves(tint[${MEMBER_TINT.color}], tint[${MEMBER_TINT.color + 1}]));
}`,
});
