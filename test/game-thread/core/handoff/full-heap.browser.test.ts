import { expect, test } from 'vitest';
import { isRed, mountForTest } from '../../../support/browser.js';

test('tells the page of a full heap, keeps the picture, and goes on when the game has made room', async () => {
  const { app, errors, picture } = await mountForTest({
    game: () => new Worker(new URL('./hoard.game.ts', import.meta.url), { type: 'module' }),
    heapLimit: 8,
  });
  await app.game.fillHeap();
  await app.step();
  await app.game.moveRight();
  await expect.poll(() => errors.length, { timeout: 30_000 }).toBe(1);
  expect(errors.pop().code).toBe('HEAP_FULL');
  expect((await picture()).find(isRed).x).toBeLessThan(50);
  await app.game.makeRoom();
  await app.step(2);
  expect((await picture()).find(isRed).x).toBeGreaterThan(78);
  expect((await app.stats()).heapUsedBytes).toBeLessThan(4 * 2 ** 20);
});
