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
  // Each of these draws the paused world again.
  for (let frame = 0; frame < 3; frame++) await app.screenshot();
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

test('draws world thickness, dashes, translucent joints and solids', async () => {
  const { show } = await mountLines();
  const thick = { units: 'world', thickness: 0.5 };
  const sized = await show(across(0, { ...thick, color: 'red' }), across(3, { ...thick, color: 'lime' }, -2));
  expect(sized.find(isRed)).toMatchObject({ top: 56, bottom: 72, left: 8, right: 120 });
  expect(sized.find(isGreen)).toMatchObject({ top: 12, bottom: 20 });

  // A period is 32 pixels, and the pattern runs on through the joint at 28.
  const path = [-1.5, -1.125, 1.5].map((x) => [x, 0, 0]);
  const dashed = await show(['polyline', path, { thickness: 4, dash: 0.75, gap: 0.25 }]);
  expect([20, 38, 42, 46, 50, 70, 76].map((x) => dashed.at(x, 64)[0])).toEqual([255, 255, 0, 0, 255, 255, 0]);

  const zigzag = [-1.5, 1.5, -1, 0.7, -0.5, 1.6, 1.5, 1.4];
  const points = [0, 2, 4, 6].map((at) => [zigzag[at], zigzag[at + 1], 0]);
  for (const lifetime of [undefined, 0.1]) {
    const glass = { color: '#ffffff80', thickness: 12, lifetime };
    const joined = await show(['polyline', points, glass], ['circle', [0, -0.75, 0], [0, 0, 1], 0.75, glass]);
    expect(joined.find(([red]) => red > 136).count).toBe(0);
    for (const [x, y] of points) expect(joined.at(64 + x * 32, 64 - y * 32)[0]).toBeGreaterThan(119);
    for (let angle = 0; angle < 6.3; angle += 0.05) {
      expect(joined.at(64 + 24 * Math.cos(angle), 88 + 24 * Math.sin(angle))[0]).toBeGreaterThan(119);
    }
  }

  const tiny = await show(['circle', [0, 0, 0], [0, 0, 1], 0.02, { color: '#ffffff80', thickness: 12 }]);
  expect(tiny.at(64, 64)).toEqual([128, 128, 128]);

  const solids = await show(
    ['solidBox', [0, 0, -0.5], [1, 1, 1], { color: 'blue' }],
    ['solidMesh', points.slice(0, 3), undefined, { color: '#ff000080', lifetime: 1 }],
    across(0, { color: 'lime' }, -1.2),
  );
  expect(solids.find(isBlue)).toMatchObject({ left: 48, right: 80, top: 48, bottom: 80, count: 1024 });
  expect(solids.at(32, 25)).toEqual([128, 0, 0]);
  expect(solids.at(40, 64)).toEqual([0, 255, 0]);
});

test('draws labels of one size that follow, hide and take few draws', async () => {
  const { app, picture, show } = await mountLines();
  const label = (text, at, color, options) => ['label', text, at, { color, fontSize: 24, ...options }];
  const sizes = await show(label('漢字', [0, 1, 0], 'red'), label('漢字', [0, -9, -16], 'lime'), label('x', [0, 0, 5]));
  const [near, far] = [sizes.find(isRed), sizes.find(isGreen)];
  // A machine with no font for these draws two thin boxes.
  expect(near.count).toBeGreaterThan(40);
  expect([far.count, far.left, far.top - 64]).toEqual([near.count, near.left, near.top]);
  expect(sizes.find(isBlue).count).toBe(0);

  const hiding = { hideOverlap: true };
  const crowded = await show(
    label('MMM', [0.2, 0, -1], 'red', hiding),
    label('MMM', [0, 0, 0], 'lime', hiding),
    label('سلام\né', [0, -3, -2], 'blue', hiding),
  );
  expect([isRed, isGreen, isBlue].map((isColor) => crowded.find(isColor).count > 0)).toEqual([false, true, true]);

  await app.game.follow('M', { color: 'red', fontSize: 24, lifetime: Infinity });
  const { x } = (await show()).find(isRed);
  await app.game.moveFollowed(1);
  expect((await show()).find(isRed).x).toBeCloseTo(x + 32);

  const { drawCalls } = await app.stats();
  await show(...Array.from({ length: 5000 }, (_, index) => ['label', `${index} 号`, [index / 2500 - 1, 1, 0], hiding]));
  expect((await app.stats()).drawCalls).toBe(drawCalls + 1);

  await app.game.addWall();
  await app.game.draw([label('M', [0, 0.7, -1], 'lime', { depth: 'world' })]);
  await app.fence();
  expect((await picture()).find(isGreen).count).toBe(0);
});

test('links nothing for any shape after precache, which itself shows nothing', async () => {
  const { app, show, picture } = await mountLines();
  await app.game.precache();
  expect((await picture()).find().count).toBe(0);
  const linked = await app.game.programs();
  const calls = ['world', 'foreground'].flatMap((depth) =>
    ['red', '#00ff0080'].flatMap((color) => [
      ['box', [0, 0, 0], [1, 1, 1], { depth, color }],
      ['solidBox', [1, 0, 0], [1, 1, 1], { depth, color }],
      ['label', 'Hi', [0, 1, 0], { depth, color }],
    ]),
  );
  expect((await show(...calls)).find().count).toBeGreaterThan(500);
  expect([linked > 0, await app.game.programs()]).toEqual([true, linked]);
});
