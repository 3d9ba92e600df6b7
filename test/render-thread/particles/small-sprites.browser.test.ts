// At the sprites' distance a metre is about 14 pixels.
import { expect, test } from 'vitest';
import { mountForTest } from '../../support/browser.js';

const CASES = {
  'under a pixel': { sizes: [0.01, 0.08], blend: 'additive' },
  additive: { sizes: [0.1, 0.8], blend: 'additive' },
  'brighter than white': { sizes: [0.1, 0.6], blend: 'additive', tint: [6, 2, 0.3, 0.7] },
  'hard, sorted and 1,000 km out': { sizes: [0.1, 1.5], softness: 0, x: 1e6 },
  premultiplied: { sizes: [0.03, 0.4], blend: 'premultiplied' },
  'textured and turned': { sizes: [0.3, 0.9], textured: true, tint: '#fff8' },
  'textured and under a pixel': { sizes: [0.01, 0.08], textured: true, tint: '#fff' },
};

const lightOf = ({ data }) => data.reduce((sum, value, index) => sum + (index % 4 < 3 ? value : 0), 0);

test.each([false, true])('small sprites are points that look as their quads do (antialias: %s)', async (antialias) => {
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('./small-sprites.game.ts', import.meta.url), { type: 'module' }),
    antialias,
  });
  const show = async (settings, asQuads) => {
    await app.game.scatter(settings, asQuads);
    await app.step(2);
    const shown = await picture();
    expect(await app.stats()).toMatchObject({ drawCalls: 1, triangles: asQuads ? expect.toSatisfy(Boolean) : 0 });
    return shown;
  };
  for (const [name, settings] of Object.entries(CASES)) {
    const [points, quads] = [await show(settings, false), await show(settings, true)];
    expect.soft(quads.find().count, name).toBeGreaterThan(100);
    expect.soft(lightOf(points) / lightOf(quads), name).toBeCloseTo(1, 1);
    // With samples, a sprite under a pixel has the same light on average, and not in each pixel.
    expect.soft(points.differences(quads, 48) / quads.find().count, name).toBeLessThan(antialias ? 0.08 : 0.005);
  }

  await show(CASES.additive, false);
  await app.game.moveCamera(2);
  await app.fence();
  await picture();
  expect((await app.stats()).triangles).toBe(800);
});
