import { expect, test } from 'vitest';
import { isBlue, isRed, mountForTest } from '../../support/browser.js';

test('draws meshes, instances and their shadows through real workers, the same 1,000 km out', async () => {
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('./workers.game.ts', import.meta.url), { type: 'module' }),
    shadows: { mapSize: 512 },
  });
  const isShadow = ([r, g, b]) => r + g + b < 60;
  await expect.poll(async () => (await picture()).find(isRed).count, { timeout: 30_000 }).toBeGreaterThan(800);
  const near = await picture();
  expect(near.find(isShadow).left).toBeLessThan(40);
  expect(near.find(isShadow).right).toBeGreaterThan(90);

  await app.game.moveStage([1e6, 0, -1e6]);
  await app.step();
  // Shadow texels are snapped to a grid in the world, so edges may move by one.
  expect((await picture()).differences(near, 100)).toBeLessThan(60);

  await app.game.moveDart(1);
  await app.step();
  await expect
    .poll(async () => (await picture()).find(isBlue).y, { timeout: 30_000 })
    .toBeLessThan(near.find(isBlue).y - 20);
});
