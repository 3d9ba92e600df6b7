import { createElement, StrictMode, useEffect, useRef } from 'react';
import { createRoot } from 'react-dom/client';
import { mount } from 'twinloop';
import { expect, test } from 'vitest';
import { createContainer, isBlue, isGreen, isRed, mountForTest, Picture, sleep } from '../support/browser.js';
import { expectNoNewWorkers, livingWorkers, until } from './puppet.js';

const game = () => new Worker(new URL('./workers/backdrop.game.ts', import.meta.url), { type: 'module' });
const SMALL = { game, width: 32, height: 32 };
const AREA = 32 * 32;

async function decode(blob) {
  const bitmap = await createImageBitmap(blob);
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return new Picture(context.getImageData(0, 0, bitmap.width, bitmap.height));
}

const counts = (app) => app.stats().then(({ tick, frame, idleFrames }) => ({ tick, frame: frame + idleFrames }));

async function expectRunning(app) {
  const { tick, frame } = await counts(app);
  await until(() => counts(app).then((now) => Math.min(now.tick - tick, now.frame - frame))).toBeGreaterThan(2);
}

async function expectResting(app) {
  const moves = async () => {
    const before = await counts(app);
    await sleep(150);
    await app.fence();
    const after = await counts(app);
    return after.tick - before.tick + after.frame - before.frame;
  };
  await until(moves).toBe(0);
}

test('runs several apps at once, each with its own world, and ends one without the others', async () => {
  const [red, green] = await Promise.all(['#ff0000', '#00ff00'].map((data) => mountForTest({ ...SMALL, data })));
  await red.app.step(3);
  expect([(await counts(red.app)).tick, (await counts(green.app)).tick]).toEqual([3, 0]);
  expect((await red.picture()).find(isRed).count).toBe(AREA);
  await red.app.dispose();
  await green.app.resume();
  await expectRunning(green.app);
  expect((await green.picture()).find(isGreen).count).toBe(AREA);
});

test("leaves one app after React's StrictMode has run the effect twice, and none after unmounting", async () => {
  const earlier = await livingWorkers();
  const mounts = [];
  function View() {
    const ref = useRef(null);
    useEffect(() => {
      const controller = new AbortController();
      mounts.push(mount(ref.current, { game, data: '#00ff00', signal: controller.signal }).catch(({ code }) => code));
      return () => controller.abort();
    }, []);
    return createElement('div', { ref });
  }
  const container = createContainer(32, 32);
  const root = createRoot(container);
  root.render(createElement(StrictMode, null, createElement(View)));
  await until(() => mounts.length).toBe(2);
  const [first, app] = await Promise.all(mounts);
  expect(first).toBe('DISPOSED');
  expect(container.querySelectorAll('canvas')).toHaveLength(1);
  await until(async () => (await livingWorkers()).filter((name) => !earlier.includes(name))).toHaveLength(2);
  expect((await decode(await app.screenshot())).find(isGreen).count).toBe(32 * 18);
  root.unmount();
  await expectNoNewWorkers(earlier);
});

test('rests while scrolled away, not displayed or of no size, and still ends fences and takes screenshots', async () => {
  const { app, container, picture } = await mountForTest({ ...SMALL, paused: false, data: '#ff0000' });
  container.style.position = 'relative';
  const ways = [
    ['top', '5000px', '0'],
    ['display', 'none', ''],
    ['height', '0', '32px'],
  ];
  for (const [property, away, back] of ways) {
    container.style[property] = away;
    await expectResting(app);
    await app.game.setBackground('#0000ff');
    expect((await decode(await app.screenshot())).find(isBlue).count).toBe(AREA);
    await app.game.setBackground('#00ff00');
    container.style[property] = back;
    await expectRunning(app);
  }
  expect((await picture()).find(isGreen).count).toBe(AREA);
});

test('starts in a container of no size, and follows it when it grows', async () => {
  const { app, container, picture } = await mountForTest({ game, width: 0, height: 0, paused: false, data: '#00ff00' });
  await expectResting(app);
  Object.assign(container.style, { width: '40px', height: '20px' });
  await expectRunning(app);
  expect((await picture()).find(isGreen).count).toBe(800);
  expect(await app.game.viewport()).toMatchObject({ width: 40, height: 20 });
});

test('runs on out of view when asked to', async () => {
  const { app } = await mountForTest({ game, width: 0, height: 0, paused: false, pauseWhenOffscreen: false });
  await until(async () => (await counts(app)).tick).toBeGreaterThan(20);
});

test('shows the page through a transparent canvas, where additive light darkens it by no more than it adds', async () => {
  const { app, container, picture } = await mountForTest({ ...SMALL, transparent: true });
  container.style.background = '#0000ff';
  expect((await picture()).find(isBlue).count).toBe(AREA);
  await app.game.addGlow('#400000');
  await app.step(2);
  await until(async () => (await picture()).at(16, 16)[0]).toBeGreaterThan(40);
  const [red, , blue] = (await picture()).at(16, 16);
  expect(red + blue).toBeCloseTo(255, -1);

  const { data } = await decode(await app.screenshot());
  expect(data[3]).toBe(0);
  expect(data[(16 * 32 + 16) * 4 + 3]).toBeCloseTo(red, -1);

  await app.game.setBackground('#00ff0080');
  expect((await picture()).at(0, 0)).toEqual([0, expect.closeTo(128, -1), expect.closeTo(127, -1)]);
  await app.game.setBackground('#00ff00');
  expect((await picture()).at(0, 0)).toEqual([0, 255, 0]);

  expect((await app.screenshot({ type: 'image/jpeg', quality: 0.5 })).type).toBe('image/jpeg');
  await expect(app.screenshot({ type: 'png' })).rejects.toThrow(/type must be one of/);
  await expect(app.screenshot({ qualty: 1 })).rejects.toThrow(/no option "qualty"/);
  await app.dispose();
  await expect(app.screenshot()).rejects.toThrow(/DISPOSED/);
});
