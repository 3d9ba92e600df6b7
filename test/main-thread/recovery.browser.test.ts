import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { isGreen, isRed, sleep } from '../support/browser.js';
import { expectNoNewWorkers, livingWorkers, mountPuppet, render, setHidden, until } from './puppet.js';

beforeEach(() => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  return () => warn.mockRestore();
});

async function takeError(errors) {
  await until(() => errors.length).toBe(1);
  return errors.pop();
}

test('reports a throw in a tick with its stack, stays on the last whole tick, and resumes', async () => {
  const { app, errors, picture, advance } = await mountPuppet();
  await app.step(5);
  await app.game.throwInTick();
  await app.resume();
  const error = await takeError(errors);
  expect(error.message).toMatch(/GAME_ERROR.*TypeError: bad tick/);
  expect(error.stack).toMatch(/faultyCallback.*puppet\.game\.ts/);
  await advance('frame', 5);
  expect(await app.stats()).toMatchObject({ tick: 5, shownTick: 5 });
  expect((await picture()).find(isRed).count).toBeGreaterThan(800);
  await expect(app.fence()).rejects.toThrow(/INVALID_STATE/);

  await app.resume();
  await advance('shownTick', 5);
  expect((await picture()).find(isGreen).count).toBeGreaterThan(800);
});

test('reports a rejection that nothing handles with its stack, pauses, and resumes', async () => {
  const { app, errors, stat, advance } = await mountPuppet({ paused: false });
  await app.game.rejectInTick();
  expect((await takeError(errors)).stack).toMatch(/bad promise.*faultyCallback/s);
  const tick = await stat('tick');
  await app.fence();
  await advance('frame', 5);
  expect(await stat('tick')).toBe(tick);
  await app.resume();
  await advance('tick', 2);

  await app.pause();
  await app.game.rejectInTick();
  await expect(app.step(1e9)).rejects.toThrow(/GAME_ERROR.*bad promise/);
  await takeError(errors);
});

test('reports a hung game worker, which may come back', async () => {
  const { app, errors, gate, open, advance } = await mountPuppet({ paused: false, hangTimeout: 1.5 });
  const call = app.game.sleep(gate);
  expect((await takeError(errors)).message).toMatch(/WORKER_HUNG: the game worker.*hangTimeout/);
  open();
  await call;
  await advance('tick', 2);
});

test('rejects what waits for a game worker that stays hung, and goes on if it comes back after all', async () => {
  const { app, errors, gate, open } = await mountPuppet({ hangTimeout: 1 });
  const { setTimeout } = window;
  const noMinutes = vi.spyOn(window, 'setTimeout').mockImplementation((run, delay, ...rest) => {
    return setTimeout(run, delay === 60_000 ? 0 : delay, ...rest);
  });
  onTestFinished(() => noMinutes.mockRestore());
  const calls = [app.game.sleep(gate), app.fence(), app.step(), app.pause()];
  expect(await Promise.all(calls.map((call) => call.catch(({ code }) => code)))).toEqual(Array(4).fill('WORKER_HUNG'));
  expect((await takeError(errors)).code).toBe('WORKER_HUNG');
  noMinutes.mockRestore();
  open();
  expect(await app.game.maths.add(1, 2)).toBe(3);
});

test('reports two workers that hang at once to a page that waits for a call', async () => {
  const { app, errors, gate, open, stat } = await mountPuppet({ hangTimeout: 1 });
  const call = app.game.sleepWithRenderer(gate);
  expect((await takeError(errors)).message).toMatch(/WORKER_HUNG: the game worker/);
  await until(() => stat('rendererRestarts')).toBe(1);
  open();
  await call;
  await app.fence();
});

test('takes a hidden tab with no frames for no hang', async () => {
  const { app, stat } = await mountPuppet({ paused: false, hangTimeout: 1.5 });
  setHidden(true);
  await app.game.order('stopFrames');
  await sleep(2200);
  expect(await stat('rendererRestarts')).toBe(0);
});

test.each([
  ['loses its context', 'loseContext'],
  ['throws', 'throw'],
  ['closes', 'close'],
  ['hangs', 'stall'],
])('brings the same picture back when the render worker %s', async (_what, order) => {
  const { app, container, picture, stat, advance } = await mountPuppet({ hangTimeout: order === 'stall' ? 2 : 60 });
  await app.game.paint('#00ff00');
  await app.game.slide(3);
  await app.step(20);
  await advance('frame', 3);
  const before = await picture();
  expect(before.find(isGreen).x).toBeGreaterThan(85);

  await app.game.order(order);
  const fence = app.fence();
  await until(() => stat('rendererRestarts')).toBe(1);
  await fence;
  await app.fence();
  await until(async () => (await picture()).differences(before, 0)).toBe(0);
  expect([await stat('tick'), container.querySelectorAll('canvas').length]).toEqual([20, 1]);
  await app.step(10);
  await until(async () => (await picture()).find(isGreen).x).toBeGreaterThan(before.find(isGreen).x + 5);
});

test('replaces a renderer that fails while a throw has stopped the world', async () => {
  const workers = [];
  const { app, errors, picture, stat } = await mountPuppet({ render: () => workers[workers.push(render()) - 1] });
  await app.game.throwInTick();
  await expect(app.step()).rejects.toThrow('bad tick');
  await takeError(errors);
  workers[0].terminate();
  await until(() => stat('rendererRestarts')).toBe(1);
  await until(async () => (await picture()).find(isGreen).count).toBeGreaterThan(800);
  await app.step(2);
  expect(await stat('shownTick')).toBe(2);
});

test('takes a screenshot from the next renderer when one ends with it unanswered', async () => {
  const workers = [];
  const { app, stat } = await mountPuppet({ render: () => workers[workers.push(render()) - 1] });
  const [first] = workers;
  const post = first.postMessage.bind(first);
  first.postMessage = (message, ...rest) =>
    message.name === 'screenshot' ? first.terminate() : post(message, ...rest);
  const image = await createImageBitmap(await app.screenshot());
  const context = new OffscreenCanvas(128, 128).getContext('2d');
  context.drawImage(image, 0, 0);
  expect([isRed(context.getImageData(64, 64, 1, 1).data), await stat('rendererRestarts')]).toEqual([true, 1]);
});

test('ends with an error when one renderer after another fails', async () => {
  const earlier = await livingWorkers();
  const { app, errors, container } = await mountPuppet();
  const pending = app.game.never().catch(({ code }) => code);
  await app.game.orderEveryProxy('loseContext');
  expect((await takeError(errors)).message).toMatch(/RENDERER_FAILED.*4 times in a row.*context was lost/);
  expect([await pending, container.children.length]).toEqual(['RENDERER_FAILED', 0]);
  await expectNoNewWorkers(earlier);
});

test('rejects every pending call and fence when the game worker dies', async () => {
  const earlier = await livingWorkers();
  const { app, errors } = await mountPuppet();
  await app.game.order('stall');
  const calls = [app.game.never(), app.fence(), app.step(), app.trace(600)];
  const codes = Promise.all(calls.map((call) => call.catch(({ code }) => code)));
  app.game.close().catch(() => {});
  expect(await codes).toEqual(Array(4).fill('WORKER_DIED'));
  expect((await takeError(errors)).code).toBe('WORKER_DIED');
  await expect(app.stats()).rejects.toThrow(/WORKER_DIED/);
  await expectNoNewWorkers(earlier);
});
