import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Heap, MEGABYTE } from '../../src/shared/heap.js';
import { HeapViews } from '../../src/shared/heap-views.js';

const LIMIT = MEGABYTE;
const allocation = fc.record({ bytes: fc.oneof(fc.nat(300), fc.nat(LIMIT / 2)) });
const release = fc.record({ which: fc.nat() });

test('hands out aligned blocks that never overlap, refuses only what fits nowhere, and merges holes (seed 1)', () => {
  const heap = new Heap(LIMIT);
  const property = fc.property(fc.array(fc.oneof(allocation, allocation, release), { size: '+1' }), (steps) => {
    const blocks = [];
    const gaps = () => {
      const sorted = blocks.toSorted((a, b) => a.start - b.start);
      return [...sorted, { start: LIMIT }].map(({ start }, index) => start - (sorted[index - 1]?.end ?? 64));
    };
    for (const { bytes, which } of steps) {
      if (bytes === undefined) {
        for (const { start } of blocks.splice(which % blocks.length, 1)) heap.free(start);
        continue;
      }
      const size = Math.ceil(Math.max(bytes, 1) / 64) * 64;
      if (Math.max(...gaps()) < size) {
        expect(() => heap.allocate(bytes, 'a block')).toThrow(/HEAP_FULL/);
        continue;
      }
      const start = heap.allocate(bytes, 'a block');
      blocks.push({ start, end: start + size });
      expect(start % 64 === 0 && start + size <= heap.u8.length && Math.min(...gaps()) >= 0).toBe(true);
    }
    expect(heap.usedBytes).toBe(blocks.reduce((sum, { start, end }) => sum + end - start, 0));
    for (const { start } of blocks) heap.free(start);
    heap.free(heap.allocate(LIMIT - 64, 'the whole heap'));
  });
  fc.assert(property, { seed: 1 });
});

test('names the owner, the sizes and the setting when it is full', () => {
  expect(() => new Heap(4 * MEGABYTE).allocate(96 * MEGABYTE, 'emitter "sparks"')).toThrow(
    /HEAP_FULL: emitter "sparks" needs 96 MB.* 4 MB of the 4 MB heap.*heapLimit/,
  );
});

test('refuses a bad size and a second free', () => {
  const heap = new Heap(LIMIT);
  for (const bytes of [-1, NaN, Infinity]) expect(() => heap.allocate(bytes, 'a block')).toThrow(/INVALID_ARGUMENT/);
  const pointer = heap.allocate(8, 'a block');
  heap.free(pointer);
  expect(() => heap.free(pointer)).toThrow(/INVALID_STATE/);
});

test('keeps its bytes as it grows, and lets other views catch up', () => {
  const heap = new Heap(8 * MEGABYTE);
  const views = new HeapViews(heap.memory);
  const small = heap.allocate(8, 'a block');
  heap.u8[small] = 7;
  const last = heap.allocate(4 * MEGABYTE, 'a block') + 4 * MEGABYTE - 1;
  heap.u8[last] = 9;
  views.cover(last + 1);
  expect([views.u8[small], views.u8[last]]).toEqual([7, 9]);
});
