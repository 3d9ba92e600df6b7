import { expect, test } from 'vitest';
import { areFinite, createFiniteScan } from '../../../src/game-thread/kernels/finite-scan.js';

test.each([NaN, Infinity, -Infinity])('finds %s at each place of a range, and not beside it', (bad) => {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 2, shared: true });
  const scan = createFiniteScan(memory);
  memory.grow(1);
  const floats = new Float32Array(memory.buffer).fill(3e38);
  const start = 16_381;
  for (const length of [0, 6, 16, 38]) {
    for (let place = -1; place <= length; place++) {
      floats[start + place] = bad;
      expect(scan(start, start + length), `${place} of ${length}`).toBe(place < 0 || place === length);
      floats[start + place] = 1;
    }
  }
});

test('scans all of a long array, and forgets the one before', () => {
  const values = new Float32Array(20_001);
  for (const place of [0, 8191, 8192, 20_000]) {
    values[place] = NaN;
    expect(areFinite(values)).toBe(false);
    expect(areFinite(new Float32Array(3))).toBe(true);
    values[place] = 0;
  }
  expect(areFinite(values)).toBe(true);
});
