import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DirtyPages } from '../../src/shared/dirty-pages.js';

const round = fc.record({ marks: fc.array(fc.nat(60), { maxLength: 30 }), gap: fc.nat(4) });

test('gives each marked page once, in runs that bridge only small gaps, and is then clean (seed 1)', () => {
  const property = fc.property(fc.nat(20), fc.array(round), (pageCount, rounds) => {
    const [listed, inRuns] = [new DirtyPages(pageCount), new DirtyPages(pageCount)];
    for (const { marks, gap } of rounds) {
      expect(marks.map((page) => listed.mark(page))).toEqual(marks.map((page, at) => marks.indexOf(page) === at));
      const pages = [...new Set(marks)].sort((a, b) => a - b);
      expect(listed.count).toBe(pages.length);
      expect([...listed.take()]).toEqual(pages);

      for (const page of marks) inRuns.mark(page);
      const runs = [];
      inRuns.takeRuns((first, end) => runs.push([first, end]), gap);
      const isFar = (one, other) => !(Math.abs(one - other) <= gap + 1);
      const firsts = pages.filter((page, at) => isFar(page, pages[at - 1]));
      const lasts = pages.filter((page, at) => isFar(page, pages[at + 1]));
      expect(runs).toEqual(firsts.map((first, at) => [first, lasts[at] + 1]));
    }
  });
  fc.assert(property, { seed: 1 });
});
