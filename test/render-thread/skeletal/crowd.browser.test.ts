import { expect, test, vi } from 'vitest';
import { isBlue, isGreen, isLit, isRed, mountForTest } from '../../support/browser.js';

/** 16 pixels are a metre, and the origin is at pixel 64. */
async function mountScenes(options = {}) {
  const game = () => new Worker(new URL('./crowd.game.ts', import.meta.url), { type: 'module' });
  const lights = { directional: 1, point: 0, spot: 0 };
  const { app, picture } = await mountForTest({ game, lights, shadows: false, ...options });
  const after = async (ticks) => {
    await app.step(ticks);
    await app.fence();
    return picture();
  };
  const show = async (name, argument, ticks = 1) => {
    await app.game.show(name, argument);
    return after(ticks);
  };
  return { app, picture, after, show };
}

test('takes as many draw calls for 600 characters as for 3, and leaves nothing on the GPU', async () => {
  const { app, show } = await mountScenes();
  const measure = async (name, count) => {
    const lit = (await show(name, count)).find().count;
    const { drawCalls, geometries, textures, proxies } = await app.stats();
    return { lit, drawCalls, geometries, textures, proxies };
  };
  const few = await measure('many', 3);
  const empty = await measure('nothing');
  const many = await measure('many', 600);
  expect(many.lit).toBeGreaterThan(few.lit * 5);
  // Two skinned parts, two ears together, and the mirrored ear.
  expect([few.drawCalls, many.drawCalls]).toEqual([4, 4]);
  expect(await measure('nothing')).toEqual({ ...empty, lit: 0, drawCalls: 0, geometries: 0 });
});

test("shows each particle's colour, dynamic parameters and random, its present mesh and its bound material", async () => {
  const { app, show, after } = await mountScenes();
  const names = (picture) =>
    [32, 64, 96]
      .map((x) => [isRed, isGreen, isBlue].findIndex((is) => is(picture.at(x, 64))))
      .map((at) => 'rgb'[at] ?? '-')
      .join('');
  expect(names(await show('tinted'))).toBe('rgb');
  expect(names(await show('swapping'))).toBe('-rr');
  await app.game.set('mesh', 1);
  expect(names(await after(1))).toBe('-rg');
  await app.game.set('skin', 'blue');
  expect(names(await after(1))).toBe('-bg');
  await app.game.change({ limit: 1 });
  expect(names(await after(1))).toBe('-b-');
  await app.game.change({ enabled: false });
  expect((await after(1)).find().count).toBe(0);
});

test('chooses a level of detail for each character, and culls none that reaches into view', async () => {
  const { show } = await mountScenes();
  const levels = await show('levels');
  for (const [top, bottom] of [
    [0, 64],
    [64, 128],
  ]) {
    const row = Array.from({ length: bottom - top }, (_, y) => y + top);
    expect([row.some((y) => isRed(levels.at(34, y))), row.some((y) => isGreen(levels.at(86, y)))]).toEqual([
      true,
      true,
    ]);
  }
  expect((await show('peeking')).find().count).toBeGreaterThan(3);
});

test('characters outside the view cast shadows into it', async () => {
  const { show } = await mountScenes({ shadows: { directional: 1, mapSize: 256 } });
  const isDark = (pixel) => !isLit(pixel);
  expect((await show('shadowed', false)).find(isDark).count).toBe(0);
  const { count, top, bottom } = (await show('shadowed', true)).find(isDark);
  expect(count).toBeGreaterThan(100);
  expect([top < 40, bottom > 90]).toEqual([true, true]);
});

test('is the same 1,000 km out, and after the render worker is replaced', async () => {
  const workers = [];
  const render = () => new Worker(new URL('../../../src/render-worker.ts', import.meta.url), { type: 'module' });
  const { app, show, picture } = await mountScenes({ render: () => workers[workers.push(render()) - 1] });
  const near = await show('walking', 0, 23);
  const far = await show('walking', 1e6, 23);
  expect(near.find().count).toBeGreaterThan(500);
  expect(far.differences(near)).toBeLessThan(4);

  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  workers[0].terminate();
  await expect.poll(async () => (await app.stats()).rendererRestarts, { timeout: 30_000 }).toBe(1);
  await app.fence();
  warn.mockRestore();
  expect((await picture()).differences(far)).toBe(0);
});

test('moves, turns and grows between ticks, all by the same share', async () => {
  const { app, show, picture } = await mountScenes({ tickRate: 1 });
  await show('swinging');
  await app.resume();
  let seen;
  const share = () => (seen.find(isGreen).x - 64) / 32;
  do seen = await picture();
  while (share() < 0.2 || share() > 0.8);
  const [bar, cube] = [seen.find(isRed), seen.find(isBlue)];
  const barAngle = Math.atan2(bar.bottom - bar.top, bar.right - bar.left);
  expect(Math.abs(barAngle / (Math.PI / 2) - share())).toBeLessThan(0.08);
  expect(Math.abs((cube.right - cube.left - 16) / 32 - share())).toBeLessThan(0.08);
});

test('fades between clips', async () => {
  const { app, show, after } = await mountScenes();
  const during = async (crossFade, state) => {
    await show('fading', crossFade, 20);
    await app.game.set('state', state);
    return [await after(1), await after(15), await after(15)];
  };
  const [kept, cut, faded] = [await during(0, 0), await during(0, 1), await during(0.5, 1)];
  expect(faded[0].differences(kept[0])).toBeLessThan(4);
  expect(Math.min(faded[1].differences(kept[1]), faded[1].differences(cut[1]))).toBeGreaterThan(100);
  expect(faded[2].differences(cut[2])).toBeLessThan(4);
});

test('an attached mesh stays with its member between ticks', async () => {
  const { app, show, picture } = await mountScenes({ tickRate: 2 });
  await show('pacing');
  await app.game.carry();
  await app.resume();
  let seen;
  do seen = await picture();
  while (!(Math.abs(seen.find(isRed).x - 64) < 24 && seen.find(isGreen).count > 0));
  const [member, carried] = [seen.find(isRed), seen.find(isGreen)];
  expect([Math.abs(carried.x - member.x) <= 1, member.y - carried.y]).toEqual([true, 32]);
});

test('a fade holds still between the ticks of a system whose speed is 0', async () => {
  const { app, show, after, picture } = await mountScenes({ tickRate: 2 });
  await show('fading', 1, 2);
  await app.game.set('state', 1);
  await after(2);
  await app.game.setSpeed(0);
  const held = await after(1);
  await app.resume();
  const { tick } = await app.stats();
  while ((await app.stats()).tick < tick + 2) expect((await picture()).differences(held)).toBe(0);
});
