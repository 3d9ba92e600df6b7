import { expect, test, vi } from 'vitest';
import { mountForTest } from '../../support/browser.js';

const SIZE = 192;
const CLEARLY = 48;

test('draws far members as pictures that move and are lit, shadowed, fogged and tinted as their meshes are', async () => {
  const workers = [];
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('./impostors.game.ts', import.meta.url), { type: 'module' }),
    render: () => {
      workers.push(new Worker(new URL('../../../src/render-worker.ts', import.meta.url), { type: 'module' }));
      return workers.at(-1);
    },
    width: SIZE,
    height: SIZE,
    antialias: true,
    lights: { directional: 1, point: 0, spot: 0 },
    shadows: { directional: 1, mapSize: 512 },
  });
  /** A paused world goes on drawing until all that it shows is baked. */
  const drawWith = async (pixelError) => {
    await app.game.setError(pixelError);
    await app.fence();
    const idle = async () => (await app.stats()).idleFrames;
    await expect.poll(idle, { timeout: 60_000 }).toBeGreaterThan((await idle()) + 2);
    return { picture: await picture(), ...(await app.stats()) };
  };
  const expectAlike = (first, second, name) => {
    const share = first.picture.differences(second.picture, CLEARLY) / SIZE ** 2;
    expect.soft(share, name).toBeLessThan(0.03);
  };

  await app.step(2);
  const full = await drawWith(0);
  const far = await drawWith(1);
  expectAlike(far, full, 'at first');
  expect(far.triangles).toBeLessThan(full.triangles / 2);
  // The atlas is two.
  expect(far.textures).toBe(full.textures + 2);

  await app.step(25);
  const later = await drawWith(1);
  const laterFull = await drawWith(0);
  expectAlike(later, laterFull, 'later');
  expect(later.picture.differences(far.picture, CLEARLY)).toBeGreaterThan(SIZE ** 2 * 0.06);

  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  workers[0].terminate();
  await expect.poll(async () => (await app.stats()).rendererRestarts, { timeout: 30_000 }).toBe(1);
  const restarted = await drawWith(1);
  warn.mockRestore();
  expectAlike(restarted, laterFull, 'after a restart');
  expect(restarted.textures).toBe(later.textures);

  // No picture holds what a hook may do, so the atlas goes.
  await app.game.wear({ surface: 'surface.color.g = fract(surface.worldPosition.x);' });
  await app.step();
  expect((await drawWith(1)).textures).toBe(full.textures);
}, 120_000);
