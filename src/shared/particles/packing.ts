/** Three signed mantissas, then the exponent that they share. It spans 2^-16 to 2^16 metres, in steps of 1 in 256. */
export const DISPLACEMENT = { mantissaBits: 9, leastExponent: -16, exponentBits: 5 } as const;

/** Red, green and blue bytes are scaled by a shared exponent, so dark colours do not band and bright ones pass 1. */
export const COLOR = { mantissaBits: 8, leastExponent: -9, exponentBits: 4 } as const;

/** A float with no sign, from 2^-15 to 2^17. */
export const SIZE = { mantissaBits: 9, leastExponent: -15, exponentBits: 5 } as const;

/** What `packDisplacement` wrote. GLSL has `unpackHalf2x16`, `unpackUnorm2x16` and `unpackSnorm2x16` of its own. */
export const PACKING_GLSL = /* glsl */ `
#ifndef PARTICLE_PACKING
#define PARTICLE_PACKING
vec3 unpackDisplacement(uint word) {
  ivec3 mantissas = (ivec3(word) << (32 - ${DISPLACEMENT.mantissaBits} * ivec3(1, 2, 3))) >> ${32 - DISPLACEMENT.mantissaBits};
  int exponent = int(word >> ${3 * DISPLACEMENT.mantissaBits}) + ${DISPLACEMENT.leastExponent + 2 - DISPLACEMENT.mantissaBits};
  return vec3(mantissas) * intBitsToFloat((exponent + 127) << 23);
}
vec4 unpackUnorms(uint word) { return vec4((uvec4(word) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0; }
vec4 unpackSnorms(uint word) { return vec4((ivec4(word) << ivec4(24, 16, 8, 0)) >> 24) / 127.0; }
vec4 unpackColor(uint word, uint exponent) {
  float scale = intBitsToFloat((int(exponent) + ${COLOR.leastExponent + 1 + 127}) << 23);
  return unpackUnorms(word) * vec4(vec3(scale), 1.0);
}
float unpackSize(uint bits) {
  return bits == 0u ? 0.0 : uintBitsToFloat((bits << ${23 - SIZE.mantissaBits}) + ${SIZE.leastExponent + 127}u * 0x800000u);
}
#endif
`;
