import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundsAt, overlap } from '../../../src/render-thread/backend/bounds.js';
import { ShelfPacker } from '../../../src/render-thread/backend/shelf-packer.js';

const boundsOf = ({ x, y, width, height }) => boundsAt(x, y, width, height);

test('hands out aligned cells that never overlap, and is whole again once all are freed', () => {
  const side = fc.integer({ min: 1, max: 150 });
  const steps = fc.array(fc.tuple(side, side, fc.option(fc.nat(), { freq: 2 })), { minLength: 30, maxLength: 60 });
  const property = fc.property(steps, (list) => {
    const packer = new ShelfPacker(256, 512, 4);
    const cells = [];
    for (const [width, height, victim] of list) {
      if (victim !== null && cells.length > 0) packer.free(cells.splice(victim % cells.length, 1)[0]);
      const cell = packer.allocate(width, height);
      if (!cell) continue;
      const fits =
        cell.width >= width && cell.height >= height && cell.x + cell.width <= 256 && cell.y + cell.height <= 512;
      const collides = cells.some((other) => overlap(boundsOf(other), boundsOf(cell)));
      expect([fits, collides, cell.x % 4, cell.y % 4]).toEqual([true, false, 0, 0]);
      cells.push(cell);
    }
    for (const cell of cells) packer.free(cell);
    expect(packer.allocate(256, 512)).toEqual({ x: 0, y: 0, width: 256, height: 512 });
  });
  fc.assert(property, { seed: 11, numRuns: 40 });
});
