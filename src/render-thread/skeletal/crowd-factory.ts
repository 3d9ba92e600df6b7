import { PACKING_GLSL } from '../../shared/packing.js';
import { CLIP_ENTRY } from '../../shared/skeletal/baked-clips.js';
import { CLIP_CODE, JUMP_TICKS, MEMBER, MEMBER_FADE, MEMBER_SHAPE, MEMBER_TINT } from '../../shared/skeletal/crowd.js';
import { type CopyFactory, createCopyFactory } from '../copies/copy-factory.js';
import { CELL, GAP_STEPS } from './clip-cells.js';
import { rigGlsl } from './rig-glsl.js';

const clipGlsl = (full: boolean) => /* glsl */ `
// How far the level that is drawn strays from the model.
uniform float lodError;

void addClip(uint clipCode, float seconds, float share) {
  vec4 clip = frameTexel(int(clipCode & ${CLIP_CODE.clipMask}u));
  int first = int(clip[${CLIP_ENTRY.firstFrame}]);
  float duration = clip[${CLIP_ENTRY.duration}];
  if ((clipCode & ${CLIP_CODE.loops}u) != 0u) seconds = mod(seconds, max(duration, 1e-9));
  seconds = seconds > 0.0 ? min(seconds, duration) : 0.0;

  vec4 cell = frameTexel(max(first * frameTexels - 1 - int(seconds * clip[${CLIP_ENTRY.cellsPerSecond}]), 0));
  bool isLate = seconds >= cell[${CELL.middle}];
  uint gaps = uint(cell[${CELL.frames}]);
  int frame = first + int(gaps / ${GAP_STEPS}u + (isLate ? gaps % ${GAP_STEPS}u : 0u));
  vec2 gap = isLate ? vec2(cell[${CELL.middle}], cell[${CELL.end}]) : vec2(cell[${CELL.start}], cell[${CELL.middle}]);
  float along = gap.y > gap.x ? clamp((seconds - gap.x) / (gap.y - gap.x), 0.0, 1.0) : float(isLate);

  // The nearer frame comes first. It is off by half a move at most, which a coarse level can do without blending.
  int toOther = along < 0.5 ? 1 : -1;
  frame += int(along >= 0.5);
  bool blends = clip[${CLIP_ENTRY.longestMove}] > lodError${full ? ' || morphCount > 0' : ''};
  float other = blends ? min(along, 1.0 - along) * share : 0.0;
  share -= other;
  do {
    addFrame(frame, share);
    frame += toOther;
    share = other;
    other = 0.0;
  } while (share > 0.0);
}
`;

const SHAPE_GLSL = /* glsl */ `
uniform int shapeTexel;

vec3 fetchShape(int record, float back) {
  uvec4 shape = memberTexel(record + shapeTexel);
  vec3 goal = uintBitsToFloat(shape.xyz);
  vec3 blended = abs(goal - unpackDisplacement(shape[${MEMBER_SHAPE.stretch}]) * back);
  // The tick's signs chose the draw's winding, so they hold all the way.
  return mix(blended, -blended, lessThan(goal, vec3(0.0)));
}
`;

const member = (field: keyof typeof MEMBER, part = 0) => `texels[${MEMBER[field] >> 2}][${(MEMBER[field] & 3) + part}]`;

/** Statements for `fetchCopy` that set `pose`. */
const ANIMATE_GLSL = /* glsl */ `
  float seconds = uintBitsToFloat(${member('time')});
  if (abs(steps.x) <= ${JUMP_TICKS}.0 * tickSeconds) seconds -= steps.x * back;
  uvec4 fade = uvec4(0u);
  float fadingShare = 0.0;
  if (fadeTexel > 0) {
    fade = memberTexel(record + fadeTexel);
    fadingShare = 1.0 - clamp((uintBitsToFloat(fade[${MEMBER_FADE.elapsed}]) - tickSeconds * back) / fadeSeconds, 0.0, 1.0);
  }
  // Only a member that is fading goes round twice.
  uint clipCode = ${member('clipCode')};
  float share = 1.0 - fadingShare;
  pose = NO_POSE;
  do {
    addClip(clipCode, seconds, share);
    clipCode = fade[${MEMBER_FADE.clipCode}];
    seconds += uintBitsToFloat(fade[${MEMBER_FADE.timeOffset}]);
    share = fadingShare;
    fadingShare = 0.0;
  } while (share > 0.0);`;

/** Defines the `fetchCopy` of a member between two ticks. */
export const memberGlsl = (full: boolean, animate: string) => /* glsl */ `${PACKING_GLSL}
uniform highp usampler2D members;
uniform int memberTexels;
uniform int fadeTexel;
uniform int tintTexel;
uniform float tickBlend;
uniform float tickSeconds;
uniform float fadeSeconds;

uvec4 memberTexel(int texel) { return texelFetch(members, texelOf(texel), 0); }
vec4 unpackHalves(uint low, uint high) { return vec4(unpackHalf2x16(low), unpackHalf2x16(high)); }
vec4 unpackRotation(uint xy, uint zw) { return vec4(ivec4(xy << 16, xy, zw << 16, zw) >> 16); }
${full ? SHAPE_GLSL : ''}
Copy fetchCopy(int index, inout Vertex vertex) {
  int record = index * memberTexels;
  uvec4 texels[3] = uvec4[](memberTexel(record), memberTexel(record + 1), memberTexel(record + 2));
  float back = 1.0 - tickBlend;

  vec2 steps = uintBitsToFloat(uvec2(${member('steps')} << 16, ${member('steps')} & 0xffff0000u));
  vec3 scale = vec3(max(uintBitsToFloat(${member('size')}) - steps.y * back, 0.0));
  ${full ? 'if (shapeTexel > 0) scale *= fetchShape(record, back);' : ''}

  ${animate}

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
}`;

function createCrowdFactory(full: boolean): CopyFactory {
  const fetch = clipGlsl(full) + memberGlsl(full, ANIMATE_GLSL);
  return createCopyFactory({ name: 'skinned', pose: rigGlsl(full), projects: true, fetch });
}

/** Poses each instance from its member's record and the model's baked frames. Nothing of it runs on the CPU. */
export const CROWD_FACTORY = /* @__PURE__ */ createCrowdFactory(false);

/** The same with the rare paths: morph targets, and records with a `MEMBER_SHAPE`. A crowd knows both from its start. */
export const FULL_CROWD_FACTORY = /* @__PURE__ */ createCrowdFactory(true);
