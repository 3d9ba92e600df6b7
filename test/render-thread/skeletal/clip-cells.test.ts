import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCells, frameAt } from '../../../src/render-thread/skeletal/clip-cells.js';

const SEED = 11;

test(`finds the gap between frames that a search finds, at every key and between (seed ${SEED})`, () => {
  // As a bake makes them: from 1/480 to 1/60 of a second apart, and two at a step key.
  const key = fc.record({ gap: fc.integer({ min: 11, max: 80 }), isStep: fc.boolean() });
  const property = fc.property(fc.array(key, { minLength: 1, maxLength: 200, size: 'max' }), (keys) => {
    const times = [0];
    for (const { gap, isStep } of keys) {
      const time = Math.fround(times.at(-1) + gap / 4800);
      times.push(...(isStep ? [time, time] : [time]));
    }
    const cells = createCells(times);
    const moments = times.flatMap((time, index) => [time, time * (1 - 1e-7), (time + (times[index + 1] ?? time)) / 2]);
    const search = (seconds) => times.slice(0, -1).findLastIndex((time) => time <= seconds);
    expect(moments.map((seconds) => frameAt(cells, seconds))).toEqual(moments.map(search));
  });
  fc.assert(property, { seed: SEED, numRuns: 40 });
});

test('stays small and within the clip where it has no length, or keys almost at one time', () => {
  expect(frameAt(createCells([0, 0]), 0)).toBe(0);
  const times = [0, ...Array.from({ length: 40 }, (_, key) => 0.5 + key * 1e-7), 1].map(Math.fround);
  const cells = createCells(times);
  expect(cells.f32.length).toBeLessThan(times.length * 40);
  expect([0.49, 0.51, 1].map((seconds) => frameAt(cells, seconds))).toEqual([0, 40, 40]);
});
