import { expect, test } from 'vitest';
import { isGreen, isRed, mountForTest } from '../../support/browser.js';

async function mountPanel(data = {}) {
  const game = () => new Worker(new URL('./panel.game.ts', import.meta.url), { type: 'module' });
  const { app, picture } = await mountForTest({ game, data });
  const after = async (call) => {
    await call;
    await app.fence();
    // The frame that first paints a panel links a program, and reaches the screen late.
    const { frame } = await app.stats();
    await expect.poll(async () => (await app.stats()).frame, { timeout: 20_000 }).toBeGreaterThan(frame + 3);
    return picture();
  };
  return { app, game: app.game, after };
}

test('paints boxes and text upright, in order, unlit and in their exact colours', async () => {
  const { app, game, after } = await mountPanel();
  const painted = await after(
    game.show([
      { x: 8, y: 8, width: 60, height: 40, radius: 12, color: '#20406a' },
      { x: 30, y: 20, width: 10, height: 6, color: '#ff0000' },
      { text: 'L\nL', x: 120, y: 60, align: 'right', weight: 700, color: '#00ff00' },
    ]),
  );
  expect(painted.at(20, 30)).toEqual([0x20, 0x40, 0x6a]);
  expect(painted.at(9, 9)).toEqual([0, 0, 0]);
  expect(painted.find(isRed)).toMatchObject({ left: 30, right: 40, top: 20, bottom: 26 });
  const letters = painted.find(isGreen);
  expect(letters.right).toBeGreaterThan(114);
  expect(letters.right).toBeLessThanOrEqual(121);
  expect(letters.bottom - letters.top).toBeGreaterThan(42);
  // The weight of an L lies low and to the left.
  expect(letters.x).toBeLessThan((letters.left + letters.right) / 2);
  expect(letters.y).toBeGreaterThan((letters.top + letters.bottom) / 2);
  await expect.poll(async () => (await app.stats()).drawCalls).toBe(1);
});

test('draws text of any script as a canvas does, with no fringe', async () => {
  const { game, after } = await mountPanel({ backdrop: '#ffffff' });
  const style = { text: 'a双环ルー한', x: 4, y: 40, size: 20, lineHeight: 2, font: 'sans-serif' };
  const painted = await after(game.show([{ ...style, color: '#000000' }]));
  const pen = new OffscreenCanvas(128, 128).getContext('2d', { willReadFrequently: true });
  Object.assign(pen, { font: '20px sans-serif', textBaseline: 'middle' }).fillText(style.text, 4, 60);
  const expected = pen.getImageData(0, 0, 128, 128);
  expected.data.set(expected.data.map((_, index) => 255 - expected.data[index | 3]));
  expect(painted.find(([red]) => red < 128).count).toBeGreaterThan(100);
  expect(painted.differences(expected, 16)).toBe(0);

  // White on white stays white, also when the picture is shrunk and filtered.
  await game.show([style, { x: 100, y: 100, width: 28, height: 28, color: 'red' }]);
  const shrunk = await after(game.set({ width: 2.7 }));
  expect(shrunk.find(isRed).count).toBeGreaterThan(200);
  expect(shrunk.find(([red]) => red < 250).count).toBe(0);
});

test('keeps one atlas however much text goes through it, and frees its target on removal', async () => {
  const { app, game, after } = await mountPanel({ background: 'black' });
  const label = { text: 'same', size: 30, color: 'lime' };
  const before = await after(game.show([label]));
  const { textures } = await app.stats();
  // Together these fill the atlas several times in one draw list, and the last is wider than it.
  const covered = Array.from({ length: 60 }, (_, index) => ({ text: `${index}`, size: 300, y: -100, color: 'red' }));
  const wide = { text: `${'wide '.repeat(60)}`, x: -1500, y: 80, color: 'red' };
  const busy = await after(game.show([...covered, { width: 128, height: 128, color: 'black' }, label, wide]));
  expect(busy.find(isGreen)).toEqual(before.find(isGreen));
  expect(busy.find(isRed).right - busy.find(isRed).left).toBeGreaterThan(110);
  expect(busy.find(isRed).top).toBeGreaterThan(80);
  expect((await after(game.show([label]))).differences(before, 0)).toBe(0);
  expect((await app.stats()).textures).toBe(textures);

  expect((await after(game.remove())).find().count).toBe(0);
  expect((await app.stats()).textures).toBe(textures - 1);
  expect((await after(game.add())).differences(before, 0)).toBe(0);
});

test('shows changes of size, arc, pivot, tint and sides, and keeps a redraw pending at size zero', async () => {
  const { game, after } = await mountPanel({ drawSize: [0, 0], width: 2 });
  await game.set({ background: '#ffff00', tint: 'red' });
  expect((await after(game.show([{ width: 4, height: 4, color: 'black' }]))).find().count).toBe(0);
  const flat = await after(game.set({ drawSize: [64, 64] }));
  expect(flat.find(isRed)).toMatchObject({ left: 32, right: 96, top: 32, bottom: 96, count: 64 * 64 - 16 });
  const resized = await after(game.set({ drawSize: [64, 32] }));
  expect(resized.find(isRed)).toMatchObject({ top: 48, bottom: 80, count: 64 * 32 - 16 });

  // At half a turn the radius is 2 / pi, and the sides lie that far to the side and toward the eye.
  const radius = 2 / Math.PI;
  const concave = (await after(game.set({ arc: Math.PI }))).find(isRed);
  expect(concave.right - 64).toBe(Math.round((64 * radius) / (2 - radius)));
  expect(concave.bottom - 64).toBeGreaterThan(21);
  const convex = (await after(game.set({ arc: -Math.PI }))).find(isRed);
  expect(convex.right - 64).toBeLessThan(18);
  expect(convex.bottom).toBe(80);

  const pivoted = await after(game.set({ arc: 0, pivot: [0, 0], tint: 'lime' }));
  expect(pivoted.find(isGreen)).toMatchObject({ left: 64, right: 128, top: 64, bottom: 96 });
  expect((await after(game.turn(Math.PI))).find().count).toBe(0);
  expect((await after(game.set({ twoSided: true }))).find(isGreen)).toMatchObject({ left: 0, right: 64 });
  expect((await after(game.set({ opacity: 0.4 }))).at(30, 80)).toEqual([0, 102, 0]);
});
