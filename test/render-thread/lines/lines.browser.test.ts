import { expect, test } from 'vitest';
import { isBlue, isGreen, isRed, mountForTest } from '../../support/browser.js';

/** A metre is 32 pixels at z = 0, and the origin is at (64, 64). */
async function mountLines(data = {}) {
  const game = () => new Worker(new URL('./lines.game.ts', import.meta.url), { type: 'module' });
  const { app, picture } = await mountForTest({ game, data, tickRate: 10 });
  const show = async (...calls) => {
    await app.game.drawEachTick(calls);
    await app.step();
    return picture();
  };
  return { app, picture, show };
}

const across = (y, options, z = 0) => ['line', [-1.5, y, z], [1.5, y, z], { thickness: 4, ...options }];

test('draws lines as thick as asked at any distance, with smooth edges and exact colours', async () => {
  const { show } = await mountLines();
  const near = await show(across(0, { color: 'red', thickness: 6 }), across(9, { color: 'lime', thickness: 6 }, -16));
  expect(near.find(isRed)).toMatchObject({ top: 61, bottom: 67, left: 13, right: 115 });
  expect(near.find(isGreen)).toMatchObject({ top: 29, bottom: 35 });

  const slanted = await show(['line', [-1.5, -0.3, 0], [1.5, 0.3, 0]]);
  const shades = new Set(Array.from({ length: 40 }, (_, step) => slanted.at(44 + step, 64)[0]));
  expect(shades.size).toBeGreaterThan(6);

  const colors = await show(
    across(1, { color: '#030a81' }),
    across(0, { color: [0.2158, 0.0144, 1] }),
    across(-1, { color: '#ffffff80' }),
  );
  expect(colors.at(64, 32)).toEqual([3, 10, 129]);
  expect(colors.at(64, 64)).toEqual([128, 32, 255]);
  expect(colors.at(64, 96)).toEqual([128, 128, 128]);

  // It runs from far ahead to behind the eye, so it leaves by the bottom edge.
  const passing = (await show(['line', [0, -1, -14], [0, -1, 50], { thickness: 4 }])).find();
  expect(passing).toMatchObject({ left: 62, right: 66, top: 66, bottom: 128 });
  expect((await show(['line', [-1, 0, 3], [1, 1, 9]])).find().count).toBe(0);

  const many = Array.from({ length: 3000 }, (_, index) => ['line', [0, 0, 0], [(1.5 * index) / 3000, 0, 0]]);
  expect((await show(...many)).find().right).toBe(113);
});

test('keeps one-tick lines until the next tick, wherever they were drawn', async () => {
  const { app, picture, show } = await mountLines({ inSetUp: [across(1, { color: 'blue' })] });
  expect((await picture()).find(isBlue).count).toBeGreaterThan(380);
  expect((await show(across(0, { color: 'red' }))).find(isBlue).count).toBe(0);

  await app.game.draw([across(-1, { color: 'lime' })]);
  await app.fence();
  const { frame } = await app.stats();
  await expect.poll(async () => (await app.stats()).frame, { timeout: 20_000 }).toBeGreaterThan(frame + 5);
  const paused = await picture();
  expect([paused.find(isRed).y, paused.find(isGreen).y]).toEqual([64, 96]);
  expect((await show()).find().count).toBe(0);
});

test('lets lines of either depth last for seconds or for ever, until they are cleared', async () => {
  const { app, picture, show } = await mountLines();
  await app.game.addWall();
  const behind = await show(
    across(0.75, { color: 'red', lifetime: 0.3 }, -1),
    across(-0.75, { color: 'lime', lifetime: Infinity, depth: 'foreground', batch: 'guide' }, -1),
    across(0, { color: 'white', lifetime: Infinity }, 0.5),
    ['line', [0, -1, 1], [0, -0.1, 1], { color: 'white', thickness: 4 }],
  );
  expect(behind.at(64, 48)).toEqual([0, 0, 255]);
  expect(behind.at(31, 48)).toEqual([255, 0, 0]);
  expect(behind.at(64, 80)).toEqual([0, 255, 0]);
  expect(behind.at(64, 64)).toEqual([255, 255, 255]);

  await show();
  expect((await show()).find(isRed).count).toBeGreaterThan(0);
  const expired = await show();
  expect(expired.find(isRed).count).toBe(0);
  expect(expired.at(64, 80)).toEqual([0, 255, 0]);

  await app.game.draw([['clear', 'guide']]);
  await app.fence();
  const cleared = await picture();
  expect([cleared.at(64, 80), cleared.at(64, 64)]).toEqual([
    [0, 0, 255],
    [255, 255, 255],
  ]);
});

test('draws the same picture 1,000 km out', async () => {
  const pictures = [];
  for (const at of [0, 1e6 + 0.021]) {
    const { show } = await mountLines({
      at,
      inSetUp: [['box', [at + 0.013, 0, 0], [1, 1, 1], { lifetime: Infinity }]],
    });
    pictures.push(await show(['box', [at - 0.027, 0, -1], [3, 3, 1], { color: 'red' }]));
  }
  expect(pictures[0].find().count).toBeGreaterThan(1500);
  expect(pictures[1].differences(pictures[0])).toBe(0);
});
