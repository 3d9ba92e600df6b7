import { expect, test } from 'vitest';
import { mountForTest } from '../../support/browser.js';
import { measure } from './level-scene.js';

test('a mounted world at rest takes its levels unasked, and their shadows put no acne on them', async () => {
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('./shadowed-levels.game.ts', import.meta.url), { type: 'module' }),
    antialias: true,
    shadows: { mapSize: 256 },
  });
  const triangles = async () => (await app.stats()).triangles;
  const model = 128 * 24 * 2;
  await app.step();
  await picture();
  // Two copies, each in two passes at least.
  await expect.poll(triangles).toBeLessThan(model * 2);
  const coarse = await picture();
  await app.game.setError(0);
  const full = await picture();
  await expect.poll(triangles).toBeGreaterThan(model * 4);
  const { count, share, shift } = measure(full, coarse);
  expect(count).toBeGreaterThan(5000);
  expect(share).toBeLessThan(0.02);
  expect(shift).toBeLessThan(1.5);
});
