/** Unpacks the four signed 16-bit numbers in the two words at `first`. They are left for a blend to normalise. */
export function readQuaternion(words: Uint32Array, first: number, target: Float64Array, at: number): void {
  target[at] = (words[first] << 16) >> 16;
  target[at + 1] = words[first] >> 16;
  target[at + 2] = (words[first + 1] << 16) >> 16;
  target[at + 3] = words[first + 1] >> 16;
}
