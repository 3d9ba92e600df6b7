import { expect, test } from 'vitest';
import { isGreen, isRed, mountForTest } from '../support/browser.js';

test("draws a user's component through their proxy, and shows changes made while paused", async () => {
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('../fixtures/box.game.ts', import.meta.url), { type: 'module' }),
    render: () => new Worker(new URL('../fixtures/box.render.ts', import.meta.url), { type: 'module' }),
  });
  const before = (await picture()).find(isRed);
  expect(before.count).toBeGreaterThan(800);
  expect(before.x).toBeCloseTo(64, 0);

  await app.game.paint('#00ff00');
  await app.game.moveTo(1);
  await app.fence();
  expect((await picture()).find(isGreen).x).toBeGreaterThan(85);
  expect((await app.stats()).tick).toBe(0);
});
