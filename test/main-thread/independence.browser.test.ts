import { expect, onTestFinished, test, vi } from 'vitest';
import { isRed, sleep } from '../support/browser.js';
import { mountPuppet, until } from './puppet.js';

/** Set VITE_STALL_SECONDS=60 for the long run. */
const STALL_SECONDS = Number(import.meta.env.VITE_STALL_SECONDS ?? 1);
const between = (sightings, start, end) => sightings.filter(({ at }) => at > start && at < end);

test('keeps ticking and drawing new pixels while the page is blocked for 2 s', async () => {
  const { app } = await mountPuppet({ paused: false });
  await app.game.sightings();
  await app.game.slide(0.3);
  const start = Date.now();
  while (Date.now() < start + 2000);
  const frames = between(await app.game.sightings(), start + 200, start + 2000);
  expect(new Set(frames.map(({ tick }) => tick)).size).toBeGreaterThan(5);
  expect(frames.at(-1).pixel).toBeGreaterThan(frames[0].pixel + 3);
});

test('keeps drawing the last tick while the game thread is blocked for 2 s', async () => {
  const { app, gate, open, picture, advance } = await mountPuppet({ paused: false });
  await app.game.sightings();
  const blocked = app.game.sleep(gate);
  await sleep(2000);
  const start = Date.now();
  await advance('frame', 10);
  const end = Date.now();
  expect((await picture()).find(isRed).count).toBeGreaterThan(800);
  open();
  await blocked;
  const frames = between(await app.game.sightings(), start, end);
  expect(frames.length).toBeGreaterThan(5);
  expect(new Set(frames.map(({ tick, pixel }) => `${tick} ${Math.round(pixel)}`))).toEqual(
    new Set([`${frames[0].tick} 64`]),
  );
  await until(async () => (await app.stats()).droppedTicks).toBeGreaterThan(60);
});

const lateRender = () => new Worker(new URL('./workers/late-clock.render.ts', import.meta.url), { type: 'module' });

test.each([
  ['', {}],
  [', in a renderer whose clock a sleep has put ahead', { render: lateRender }],
])('moves smoothly at 10 ticks a second%s', async (_case, options) => {
  const { app } = await mountPuppet({ tickRate: 10, width: 512, height: 32, paused: false, ...options });
  await app.game.sightings();
  await app.game.slide(1);
  const frames = [];
  // A busy machine makes frames and ticks late, so this waits for one stretch that it left alone.
  const hasSmoothStretch = async () => {
    frames.push(...(await app.game.sightings()));
    const speeds = frames.slice(1).map(({ x, at }, index) => ((x - frames[index].x) * 1000) / (at - frames[index].at));
    let first = 0;
    return speeds.some((speed, index) => {
      if (!(speed > 0.6 && speed < 1.4)) first = index + 1;
      const ticks = frames[index + 1].tick - frames[first].tick;
      return ticks >= 2 && index + 1 - first >= 2 * ticks;
    });
  };
  await until(hasSmoothStretch).toBe(true);
  const moving = frames.filter(({ x }) => x > 0.1);
  for (const [index, { x, time, pixel }] of moving.entries()) {
    expect(x - moving[0].x).toBeCloseTo(time - moving[0].time, 3);
    expect(x).toBeGreaterThanOrEqual(moving[index - 1]?.x ?? 0);
    // 32 pixels span 2 tan(25 degrees) of the 5 metres to the camera.
    expect(Math.abs(pixel - (256 + x * 6.93))).toBeLessThan(2.5);
  }
});

test('runs no script on the page while there is no input', async () => {
  const woken = vi.fn();
  const { addEventListener } = EventTarget.prototype;
  const counted = (callback) =>
    function (...args) {
      woken(args[0]?.type ?? 'a timer');
      return callback.apply(this, args);
    };
  // Only what the library itself registers, and not the test runner.
  const ours = () => /\/bundle\//.test(new Error().stack);
  vi.spyOn(EventTarget.prototype, 'addEventListener').mockImplementation(function (type, listener, options) {
    addEventListener.call(this, type, ours() ? counted(listener) : listener, options);
  });
  for (const name of ['setTimeout', 'setInterval', 'requestAnimationFrame']) {
    const original = window[name];
    vi.spyOn(window, name).mockImplementation((callback, delay) =>
      original(ours() ? counted(callback) : callback, delay),
    );
  }
  onTestFinished(() => vi.restoreAllMocks());
  const { app, advance } = await mountPuppet({ paused: false });
  await app.game.slide(0.1);
  await advance('frame', 5);
  expect(woken).toHaveBeenCalledWith('message');
  woken.mockClear();
  // Where figures are copied, asking for them is a message.
  await (crossOriginIsolated ? Promise.all([advance('tick', 40), advance('frame', 10)]) : sleep(700));
  expect(woken.mock.calls.filter(([type]) => !/^(pointer|blur)/.test(type))).toEqual([]);
});

test(
  `keeps memory bounded and answers calls while the renderer is stalled for ${STALL_SECONDS} s`,
  async () => {
    const options = { commandBudget: 1, hangTimeout: Infinity };
    const { app, open, untilStalled, stat, advance, picture } = await mountPuppet(options);
    await app.game.order('stall');
    await untilStalled();
    await app.game.churn(100_000);
    await app.resume();
    await until(() => stat('backlogBytes')).toBeGreaterThan(2 ** 20);
    const held = await app.stats();
    expect(held.heapBytes).toBeLessThan(4 * 2 ** 20);
    const end = Date.now() + STALL_SECONDS * 1000;
    for (let call = 0; Date.now() < end; call++) {
      await app.game.moveTo(call % 2);
      await app.game.paint(call % 2 ? '#0000ff' : '#00ff00');
      await sleep(5);
    }
    await app.game.paint('#ff0000');
    const { tick, frame, heapBytes, heapUsedBytes, backlogBytes } = held;
    expect(await app.stats()).toMatchObject({ tick, frame, heapBytes, heapUsedBytes, backlogBytes });
    open();
    await advance('tick', 20);
    await app.pause();
    await app.fence();
    await advance('frame', 3);
    expect((await picture()).find(isRed).count).toBeGreaterThan(800);
  },
  60_000 + STALL_SECONDS * 1000,
);
