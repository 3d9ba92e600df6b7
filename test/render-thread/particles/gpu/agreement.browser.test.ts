import { expect, test } from 'vitest';
import { compareExactSteps, compareRandomGraphs } from './agreement.js';

const SEED = 2027;

test(`shaders agree with the scalar evaluator on random graphs (seed ${SEED})`, async () => {
  const { compared, differences } = await compareRandomGraphs(SEED, 40);
  expect(differences.slice(0, 5)).toEqual([]);
  expect(compared).toBeGreaterThan(15_000);
});

test('a shader compiler simplifies neither ageing nor the test for a NaN', async () => {
  expect(await compareExactSteps()).toEqual([]);
});
