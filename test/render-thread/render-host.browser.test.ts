import { expect, test, vi } from 'vitest';
import { guestGame, variantOrigins } from '../attach/host.js';
import { isBlue, isRed, mountForTest } from '../support/browser.js';

test("draws the user's objects and bloom round the world, as the page asks, and again in a new worker", async () => {
  const render = () => new Worker(new URL('./bloom.render.ts', import.meta.url), { type: 'module' });
  const options = { game: guestGame, render, data: ['box'], width: 64, height: 64, shadows: false };
  const { app, container, picture } = await mountForTest(options);
  await app.game.setBackground('#000000');
  await app.step(2);
  const plain = await picture();
  expect(isRed(plain.at(32, 32))).toBe(true);
  expect(plain.at(44, 32)).toEqual([0, 0, 0]);
  expect(plain.find(isBlue).x).toBeCloseTo(45.7, -0.5);
  expect(await variantOrigins(app)).toEqual(['object']);

  await app.render.setBloom(1);
  const [red, green] = (await picture()).at(44, 32);
  expect(red).toBeGreaterThan(60);
  expect(green).toBeLessThan(10);

  container.style.width = '48px';
  await expect.poll(() => app.render.facts()).toEqual({ baseUrl: document.baseURI, strength: 1, width: 48 });
  await expect(app.render.setBlur(1)).rejects.toThrow(/no "setBlur". It offers setBloom, facts/);

  vi.spyOn(console, 'warn').mockImplementationOnce(() => {});
  const restored = new Promise((resolve) => app.onRendererRestart(() => resolve(app.render.facts())));
  app.render.loseContext().catch(() => {});
  expect(await restored).toMatchObject({ strength: 0, width: 48 });
});

test("rejects with the cause when the render worker's set-up throws", async () => {
  const render = () => new Worker(new URL('./failing.render.ts', import.meta.url), { type: 'module' });
  await expect(mountForTest({ game: guestGame, render })).rejects.toThrow(/SETUP_FAILED.*no such model/);
});

test('draws no more than three frames ahead of the GPU, but never waits for it for long', async () => {
  const { app } = await mountForTest({
    game: () => new Worker(new URL('../main-thread/workers/backdrop.game.ts', import.meta.url), { type: 'module' }),
    render: () => new Worker(new URL('./slow-gpu.render.ts', import.meta.url), { type: 'module' }),
  });
  const count = async (name) => (await app.render.counts())[name];
  await expect.poll(() => count('frames')).toBeGreaterThan(5);
  await app.render.setStuck(true);
  await expect.poll(() => count('refusals')).toBeGreaterThan(10);
  expect(await count('frames')).toBe(3);
  await app.render.wait(2001);
  await expect.poll(() => count('frames')).toBe(4);
  await app.render.setStuck(false);
  await expect.poll(() => count('frames')).toBeGreaterThan(10);
});
