import { expect, test } from 'vitest';
import { isLit, isRed, mountForTest } from '../support/browser.js';

const PIXELS_PER_METRE = 16;

test("draws the guide's decals on their wall, from a render worker of the user's own", async () => {
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('./decals.game.ts', import.meta.url), { type: 'module' }),
    render: () => new Worker(new URL('./decals.render.ts', import.meta.url), { type: 'module' }),
  });
  // After a second, the marks of 0.2 s and 0.3 s have spread to these sizes. The one of 0.1 s has made way for them.
  const sizes = [1.4, 1.35];
  const area = ((sizes[0] ** 2 + sizes[1] ** 2) * Math.PI) / 4;

  await app.game.shoot([0, 0, 1]);
  await app.step(60);
  const facing = await picture();
  expect([32, 64, 96].map((y) => isRed(facing.at(64, y)))).toEqual([true, true, false]);
  expect(facing.find(isRed).count / PIXELS_PER_METRE ** 2 / area).toBeCloseTo(1, 0.5);
  expect(await app.game.area()).toBeCloseTo(area, 0.8);
  expect((await app.stats()).drawCalls).toBe(1);

  // A wall that is turned by 60 degrees shows half of each mark's width.
  await app.game.shoot([Math.sqrt(3), 0, 1]);
  await app.step(60);
  const turned = (await picture()).find(isRed);
  expect((turned.right - turned.left) / PIXELS_PER_METRE).toBeCloseTo(sizes[0] / 2, 0.5);

  await app.step(90);
  expect((await picture()).find(isLit).count).toBe(0);
  expect(await app.game.area()).toBe(0);
});
