const STEP = 0x9e37_79b1 | 0;

/** Writes a pattern that depends on `seed` and on the place, so that stale, mixed and shifted bytes all show. */
export function writePattern(words: Int32Array, pointer: number, bytes: number, seed: number): void {
  const end = (pointer + bytes) >> 2;
  for (let index = pointer >> 2, value = seed; index < end; index++, value = (value + STEP) | 0) words[index] = value;
}

/** Checks every word. */
export function holdsPattern(words: Int32Array, pointer: number, bytes: number, seed: number): boolean {
  const end = (pointer + bytes) >> 2;
  for (let index = pointer >> 2, value = seed; index < end; index++, value = (value + STEP) | 0) {
    if (words[index] !== value) return false;
  }
  return true;
}
