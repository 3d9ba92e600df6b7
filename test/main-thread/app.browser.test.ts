import { transfer } from 'twinloop';
import { expect, onTestFinished, test, vi } from 'vitest';
import { showStats } from '../../src/main-thread/stats-overlay.js';
import { isRed, sleep } from '../support/browser.js';
import { mountPuppet, setHidden, until } from './puppet.js';

test('carries start-up data, calls and transferables, and gives a failed call a code without stopping', async () => {
  const { app, advance } = await mountPuppet({ data: { level: new Map([['name', 'cave']]) }, paused: false });
  expect((await app.game.data).level.get('name')).toBe('cave');
  expect(await app.game.maths.add(2, 3)).toBe(5);
  const { buffer } = Uint8Array.of(21);
  const doubled = await app.game.double(transfer(buffer, [buffer]));
  expect([buffer.byteLength, ...new Uint8Array(doubled)]).toEqual([0, 42]);

  const stack = expect.stringMatching(/throwNow.*puppet\.game\.ts/);
  await expect(app.game.throwNow()).rejects.toMatchObject({ name: 'TwinloopError', code: 'GAME_ERROR', stack });
  await expect(app.game.maths.sub(1)).rejects.toThrow(/INVALID_ARGUMENT.*"maths.sub".*add/);
  await expect(app.game.emit(() => {})).rejects.toThrow(/INVALID_ARGUMENT.*cannot be sent/);
  await expect(app.game.returnFunction()).rejects.toThrow(/INVALID_ARGUMENT.*cannot be sent/);
  await advance('tick', 2);
});

test("delivers the set-up's events, a call's before its result, and every tick's in order", async () => {
  const { app } = await mountPuppet();
  const heard = [];
  const stop = app.on('step', (payload) => heard.push(payload));
  await until(() => heard).toEqual(['set-up began', 'set-up ended']);
  await app.game.emit('called');
  expect(heard.splice(0).at(-1)).toBe('called');
  await app.game.emitEveryTick();
  await app.step(500);
  stop();
  await app.step();
  expect(heard).toEqual(Array.from({ length: 1000 }, (_, index) => index + 2));
});

test('lets the listeners of the options hear a set-up that has not ended', async () => {
  const leave = new AbortController();
  const on = { step: (payload) => payload === 'set-up began' && leave.abort() };
  await expect(mountPuppet({ on, signal: leave.signal })).rejects.toThrow(/DISPOSED/);
  await expect(mountPuppet({ on: { step: 1 } })).rejects.toThrow(/INVALID_ARGUMENT.*on\.step/);
});

test("delivers a call's events before its result while the page's timers are held back", async () => {
  const timers = vi.spyOn(window, 'setTimeout').mockReturnValue(0);
  const { app } = await mountPuppet().finally(() => timers.mockRestore());
  const heard = [];
  app.on('step', (payload) => heard.push(payload));
  await app.game.emit('called');
  expect(heard).toEqual(['set-up began', 'set-up ended', 'called']);
});

test("follows the container's size, and the pixel ratio up to its limit", async () => {
  vi.stubGlobal('devicePixelRatio', 3);
  onTestFinished(() => vi.unstubAllGlobals());
  const { app, container, picture, advance } = await mountPuppet({ width: 100, height: 60 });
  const canvas = container.querySelector('canvas');
  expect(await app.game.viewport()).toEqual({ width: 100, height: 60, pixelRatio: 2 });
  await until(() => [canvas.width, canvas.height]).toEqual([200, 120]);
  container.style.width = '200px';
  await until(() => app.game.viewport()).toEqual({ width: 200, height: 60, pixelRatio: 2 });
  await until(() => [canvas.width, canvas.height]).toEqual([400, 120]);
  await advance('frame', 3);
  const { left, right, top, bottom, x } = (await picture()).find(isRed);
  expect(Math.abs(right - left - (bottom - top))).toBeLessThanOrEqual(1);
  expect(x).toBeCloseTo(100, 0);
  app.setMaxPixelRatio(0.5);
  await until(() => [canvas.width, canvas.height]).toEqual([100, 30]);
  expect(() => app.setMaxPixelRatio(0)).toThrow('maxPixelRatio');
});

test('pauses, steps and resumes, and draws all the while', async () => {
  const { app, stat, advance } = await mountPuppet({ paused: false });
  await advance('tick', 3);
  await app.pause();
  const tick = await stat('tick');
  await advance('frame', 5);
  await app.step(7);
  expect(await app.stats()).toMatchObject({ tick: tick + 7, shownTick: tick + 7, drawCalls: 1 });
  await app.resume();
  await advance('tick', 3);
  expect(await stat('renderMs')).toBeGreaterThan(0);
  await expect(app.step(-1)).rejects.toThrow(/INVALID_ARGUMENT: ticks/);
  await expect(app.setTimeScale(NaN)).rejects.toThrow(/INVALID_ARGUMENT: the time scale/);
});

test('runs ticks as much more or less often as the time scale says', async () => {
  const { app, stat, advance } = await mountPuppet({ tickRate: 1 });
  const secondsFor = async (scale, ticks) => {
    await app.setTimeScale(0);
    const start = performance.now();
    const advanced = advance('tick', ticks);
    await app.setTimeScale(scale);
    await advanced;
    return (performance.now() - start) / 1000;
  };
  await app.setTimeScale(0);
  await app.resume();
  await advance('frame', 5);
  expect(await stat('tick')).toBe(0);
  // At the plain rate these would outlast the test.
  expect(await secondsFor(200, 101)).toBeGreaterThan(0.49);
  await secondsFor(Infinity, 5000);
});

test('runs no tick in a hidden tab, answers calls and fences there, and does not catch up', async () => {
  const { app, stat, advance } = await mountPuppet({ paused: false });
  setHidden(true);
  await app.game.order('stopFrames');
  await app.fence();
  const hidden = await app.stats();
  await app.game.paint('#00ff00');
  await app.fence();
  await sleep(300);
  expect(await app.stats()).toMatchObject({ tick: hidden.tick, frame: hidden.frame });
  const shownAt = performance.now();
  setHidden(false);
  await advance('tick', 1);
  await app.pause();
  const owed = (await stat('tick')) + (await stat('droppedTicks')) - hidden.tick - hidden.droppedTicks;
  expect(owed).toBeLessThanOrEqual((performance.now() - shownAt) * 0.06 + 2);
});

test('goes on ticking in a hidden tab when asked to', async () => {
  const { advance, stat } = await mountPuppet({ paused: false, pauseWhenHidden: false });
  setHidden(true);
  await advance('tick', 20);
  expect(await stat('tick')).toBeGreaterThanOrEqual(20);
});

test("traces both threads' stages and each snapshot's journey on one clock", async () => {
  const { app } = await mountPuppet();
  const tracing = app.trace(1);
  await expect(app.trace(1)).rejects.toThrow(/INVALID_STATE/);
  let traceEvents;
  tracing.then((trace) => ({ traceEvents } = JSON.parse(JSON.stringify(trace))));
  while (!traceEvents) await app.step(2);

  const stagesOf = (tid) => [...new Set(traceEvents.filter((e) => e.ph === 'X' && e.tid === tid).map((e) => e.name))];
  // The GPU has a row only if a timer query has answered by the end.
  const threads = traceEvents.filter(({ ph, args }) => ph === 'M' && args.name !== 'GPU');
  expect(threads.map(({ args, tid }) => [args.name, stagesOf(tid).sort().join(' ')])).toEqual([
    ['game thread', 'complete endOfTick postSystemTick publish renderers simulate tick'],
    ['render thread', 'acknowledge draw receive update'],
  ]);
  const journeys = Map.groupBy(
    traceEvents.filter(({ name }) => name === 'snapshot'),
    ({ id }) => id,
  );
  const whole = [...journeys.values()].filter((points) => points.map(({ ph }) => ph).join('') === 'stf');
  expect(whole.length).toBeGreaterThan(0);
  for (const [published, , acknowledged] of whole) expect(acknowledged.ts).toBeGreaterThan(published.ts - 2000);
  await expect(app.trace(0)).rejects.toThrow(/INVALID_ARGUMENT/);
});

test('shows its figures in an overlay until that is hidden or the app ends', async () => {
  const { app, container, picture } = await mountPuppet({ paused: false, width: 320, height: 160 });
  const hide = showStats(app);
  await until(() => container.textContent).toMatch(/[1-9]\d* ticks\/s.*[1-9]\d* frames\/s.*draws +1,/s);
  expect((await picture()).find(([r, g, b]) => r > 150 && g > 150 && b > 150).count).toBeGreaterThan(100);
  hide();
  expect(container.textContent).toBe('');
  showStats(app);
  await app.dispose();
  await until(() => app.element.querySelector('pre')).toBeNull();
});
