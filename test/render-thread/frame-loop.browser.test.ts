import { govern } from 'twinloop';
import { expect, test, vi } from 'vitest';
import { isBlue, isGreen, isRed, mountForTest } from '../support/browser.js';

const game = () => new Worker(new URL('./resting.game.ts', import.meta.url), { type: 'module' });
const render = () => new Worker(new URL('./costly.render.ts', import.meta.url), { type: 'module' });
const QUICKLY = { interval: 20 };

/** How many of the next five frames that the browser offers are drawn. */
async function drawnOfNext(app) {
  const before = await app.stats();
  let now = before;
  const offered = async () => {
    now = await app.stats();
    return now.frame + now.idleFrames - before.frame - before.idleFrames;
  };
  await expect.poll(offered, QUICKLY).toBeGreaterThanOrEqual(5);
  return now.frame - before.frame;
}

const expectRest = (app) => expect.poll(() => drawnOfNext(app), QUICKLY).toBe(0);
const expectDrawing = (app) => expect.poll(() => drawnOfNext(app), QUICKLY).toBeGreaterThanOrEqual(5);

test('draws nothing while nothing changes, and shows each change', async () => {
  const { app, container, picture } = await mountForTest({ game, width: 64, height: 64 });
  await expectRest(app);
  expect((await picture()).find(isRed).x).toBeCloseTo(32, -0.5);
  await app.game.moveTo(1);
  await app.fence();
  expect((await picture()).find(isRed).x).toBeGreaterThan(45);
  await expectRest(app);
  container.style.width = '128px';
  await expect.poll(async () => (await picture()).find(isRed).x).toBeGreaterThan(80);

  await app.resume();
  await expectRest(app);
  await app.game.spin(0.1);
  await expectDrawing(app);
  await app.pause();
  await expectRest(app);

  await app.game.spin(0);
  await app.game.pulse();
  await app.fence();
  expect((await picture()).find(isGreen).count).toBeGreaterThan(100);
  await expectRest(app);
  await app.resume();
  await expectDrawing(app);
});

test("draws on demand in a user's worker, and times the GPU where it can", async () => {
  const { app, picture } = await mountForTest({ game, render, width: 64, height: 64 });
  await app.render.turnBlueLater();
  await expectRest(app);
  await expect.poll(async () => (await picture()).find(isBlue).count).toBeGreaterThan(2000);

  await app.game.spin(0.1);
  await app.resume();
  await expectDrawing(app);
  const hasTimer = await app.render.hasTimer();
  await expect.poll(async () => (await app.stats()).gpuMs > 0).toBe(hasTimer);
  const hasSpans = async () => (await app.trace(0.3)).traceEvents.some(({ name, dur }) => name === 'gpu' && dur > 0);
  await expect.poll(hasSpans).toBe(hasTimer);
});

test('draws after a call that reached a new renderer before it had started', async () => {
  vi.spyOn(console, 'warn').mockImplementationOnce(() => {});
  const { app, picture } = await mountForTest({ game, render, width: 64, height: 64 });
  await new Promise((resolve) => {
    app.onRendererRestart(() => resolve(app.render.loadGreen()));
    app.render.crash();
  });
  expect((await picture()).find(isGreen).count).toBeGreaterThan(2000);
});

test('obeys the last of many calls that came while the governor was downloading', async () => {
  const { app } = await mountForTest({ game, render, width: 64, height: 64, paused: false });
  for (let call = 0; call < 20; call++) govern(app, { minScale: 1 });
  govern(app);
  await app.game.spin(0.1);
  await app.render.setCost(150);
  await expect.poll(() => app.render.pixelRatio(), { timeout: 10_000 }).toBeLessThan(0.7);
});

test('governs slow frames by the pixel ratio, unseen by the game, in a new renderer too', async () => {
  vi.spyOn(console, 'warn').mockImplementationOnce(() => {});
  const { app, picture } = await mountForTest({ game, render, width: 64, height: 64, paused: false });
  expect(() => govern(app, { minScale: 0 })).toThrow(/minScale/);
  const stop = govern(app);
  await app.game.spin(0.1);
  await app.render.crash();
  await expect.poll(async () => (await app.stats()).rendererRestarts).toBe(1);
  await app.render.setCost(150);
  await expect.poll(() => app.render.pixelRatio()).toBeLessThan(0.7);
  expect((await app.stats()).quality).toBeLessThan(0.5);
  expect(await app.game.viewport()).toEqual({ width: 64, height: 64, pixelRatio: 1 });
  expect((await picture()).find(isRed).x).toBeCloseTo(32, -0.7);
  stop();
  await expect.poll(() => app.render.pixelRatio()).toBe(1);
  expect((await app.stats()).quality).toBe(1);
});
