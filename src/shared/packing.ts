/** Three signed mantissas, then the exponent that they share. It spans 2^-16 to 2^16 metres, in steps of 1 in 256. */
export const DISPLACEMENT = { mantissaBits: 9, leastExponent: -16, exponentBits: 5 } as const;

/** Undoes the kernels' packing. GLSL has `unpackHalf2x16`, `unpackUnorm2x16` and `unpackSnorm2x16` of its own. */
export const PACKING_GLSL = /* glsl */ `
#ifndef PARTICLE_PACKING
#define PARTICLE_PACKING
vec3 unpackDisplacement(uint word) {
  ivec3 mantissas = (ivec3(word) << (32 - ${DISPLACEMENT.mantissaBits} * ivec3(1, 2, 3))) >> ${32 - DISPLACEMENT.mantissaBits};
  int exponent = int(word >> ${3 * DISPLACEMENT.mantissaBits}) + ${DISPLACEMENT.leastExponent + 2 - DISPLACEMENT.mantissaBits};
  return vec3(mantissas) * intBitsToFloat((exponent + 127) << 23);
}
// Half a step is put back for the bits that were cut off.
vec2 unpackCoarse(uint word) { return uintBitsToFloat(uvec2(word << 16, word & 0xffff0000u) | 0x8000u); }
#endif
`;
