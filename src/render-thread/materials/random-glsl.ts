/** Declares `randomOf`, which turns an id into a number from 0 up to 1, for a factory's `vertex.random`. */
export const RANDOM_GLSL = /* glsl */ `
float randomOf(uint id) {
  uint mixed = id * 0x9e3779b9u;
  return float(((mixed ^ (mixed >> 15)) * 0x21f0aaadu) >> 8) / 16777216.0;
}
`;
