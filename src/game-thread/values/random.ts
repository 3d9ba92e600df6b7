/** An odd step near 2^32 divided by the golden ratio, which spreads neighbouring counters far apart. */
export const GOLDEN_STEP = 0x9e37_79b9;

/** Shifts and multipliers of an integer hash in which every input bit affects every output bit. */
export const MIX = { shifts: [16, 15, 15], multipliers: [0x21f0_aaad, 0x735a_2d97] } as const;

export function mix(value: number): number {
  const { shifts, multipliers } = MIX;
  let bits = Math.imul(value ^ (value >>> shifts[0]), multipliers[0]);
  bits = Math.imul(bits ^ (bits >>> shifts[1]), multipliers[1]);
  return (bits ^ (bits >>> shifts[2])) >>> 0;
}

/** A seeded source of numbers from 0 up to 1. */
export function createRandom(seed: number): () => number {
  let counter = mix(seed);
  return () => {
    counter = (counter + GOLDEN_STEP) | 0;
    return mix(counter) / 2 ** 32;
  };
}
