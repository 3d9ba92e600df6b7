import { expect, test } from 'vitest';
import { RadixSort } from '../../../src/shared/particles/radix-sort.js';

function sorterAfterSpike() {
  const sorter = new RadixSort();
  sorter.reset(100_000);
  return sorter;
}

test('a scratch array is given back once a spike is long past, and not at once', () => {
  const sorter = sorterAfterSpike();
  for (let use = 0; use < 100; use++) sorter.reset(10);
  expect(sorter.order.length).toBeGreaterThan(100_000);
  for (let use = 0; use < 200; use++) sorter.reset(10);
  expect(sorter.order.length).toBeLessThan(100);
});

test('a scratch array is kept while large and small users take turns at it', () => {
  const sorter = sorterAfterSpike();
  const { order } = sorter;
  for (let use = 1; use <= 1000; use++) sorter.reset(use % 100 === 0 ? 100_000 : 10);
  expect(sorter.order === order).toBe(true);
});
