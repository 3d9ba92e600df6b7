// At the sprites' distance a metre is about 14 pixels.
import { expect, test } from 'vitest';
import { createHost } from '../../attach/host.js';
import { mountForTest } from '../../support/browser.js';

const game = () => new Worker(new URL('./small-sprites.game.ts', import.meta.url), { type: 'module' });
const fog = { color: '#000030', near: 5, far: 16 };

/** Each is drawn as points, and the other way that it names. */
const CASES = [
  ['under a pixel', 'quads', { sizes: [0.01, 0.08], blend: 'additive' }],
  ['brighter than white, in fog', 'hooked', { sizes: [0.1, 0.9], blend: 'additive', tint: [6, 2, 0.3, 0.7], fog }],
  ['hard and sorted, in fog, 1,000 km out', 'hooked', { sizes: [0.1, 1.5], softness: 0, x: 1e6, fog }],
  ['dim', 'hooked', { sizes: [0.1, 0.9], blend: 'additive', tint: '#804020' }],
  ['premultiplied', 'quads', { sizes: [0.03, 0.4], blend: 'premultiplied' }],
  ['textured and turned', 'quads', { sizes: [0.03, 0.9], textured: true, tint: '#fff8' }],
] as const;

const lightOf = ({ data }) => data.reduce((sum, value, index) => sum + (index % 4 < 3 ? value : 0), 0);

test.each([false, true])('small sprites are points that look as their quads do (antialias: %s)', async (antialias) => {
  const { app, picture } = await mountForTest({ game, antialias });
  const show = async (settings, way) => {
    await app.game.scatter(settings, way);
    await app.step(2);
    const shown = await picture();
    const { drawCalls, triangles } = await app.stats();
    expect([drawCalls, triangles > 0]).toEqual([1, way !== 'points']);
    return shown;
  };
  for (const [name, way, settings] of CASES) {
    if (antialias && way === 'hooked') continue;
    const [points, quads] = [await show(settings, 'points'), await show(settings, way)];
    const { count } = quads.find();
    expect.soft(count, name).toBeGreaterThan(100);
    expect.soft(lightOf(points) / lightOf(quads), name).toBeCloseTo(1, 1);
    // With samples, a sprite under a pixel has the same light on average, and not in each pixel.
    expect.soft(points.differences(quads, antialias ? 48 : 8) / count, name).toBeLessThan(antialias ? 0.04 : 0.005);
  }

  await show(CASES[0][2], 'points');
  await app.game.moveCamera(0.5);
  await app.fence();
  await picture();
  expect((await app.stats()).triangles).toBe(12_000);
});

test("points keep to a host's viewport under a mirrored root, and give way to quads under a squashed one", async () => {
  const host = createHost();
  const app = await host.attach({ game });
  const { render } = host.renderer.info;
  host.renderer.setViewport(20, 10, 60, 60);
  app.root.scale.set(-0.5, 0.5, 0.5);
  const show = async (way) => {
    await app.game.scatter({ sizes: [0.5, 1.2], textured: true, tint: '#fff8' }, way);
    await Promise.all([app.step(2), host.picture()]);
    return host.picture();
  };
  const quads = await show('quads');
  const points = await show('points');
  expect([render.points, render.triangles]).toEqual([400, 0]);
  expect(points.find()).toMatchObject({ left: 20, right: 80, top: 26, bottom: 86 });
  expect(points.differences(quads)).toBeLessThan(30);
  app.root.scale.y = 0.25;
  host.draw();
  expect([render.points, render.triangles]).toEqual([0, 800]);
});
