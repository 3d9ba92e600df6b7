import { expect, test } from 'vitest';
import { isLit } from '../../support/browser.js';
import { addYard, mountLit } from './lit-scene.js';

const ALL_SHADOWS = { shadows: { directional: 1, point: 1, spot: 1, mapSize: 512 } };
/** Each is placed so that the box's shadow falls on SHADED. */
const CASTERS = {
  DirectionalLight: { position: [-2, 3, 0], intensity: 2, shadowDistance: 30 },
  PointLight: { position: [-3, 3.5, 0], intensity: 80 },
  SpotLight: { position: [-3, 3.5, 0], intensity: 80, angle: 1 },
};
const SHADED = [1.4, 0, 0];
const SUNNY = [-1, 0, 2];

const optionsOf = (type, more) => ({ ...CASTERS[type], ...more });

test('lights a world by a neutral rig only while it has no light of its own', async () => {
  const { game, screenshot, colorAt } = await mountLit();
  await addYard(game);
  const neutral = await screenshot();
  const [red, green, blue] = await colorAt(neutral, SUNNY);
  expect(red).toBeGreaterThan(150);
  expect([green, blue]).toEqual([red, red]);

  await game.add('blue', 'AmbientLight', { color: '#0000ff', intensity: Math.PI / 2 });
  await game.add('green', 'HemisphereLight', { color: '#00ff00', groundColor: '#ff0000', intensity: Math.PI / 2 });
  const [noRed, ...halves] = await colorAt(await screenshot(), SUNNY);
  expect(noRed).toBe(0);
  for (const half of halves) expect(Math.abs(half - 188)).toBeLessThan(5);

  await game.set('stage', { visible: false });
  expect((await screenshot()).find(isLit).count).toBe(0);
  await game.remove('blue');
  await game.remove('green');
  expect((await screenshot()).differences(neutral, 0)).toBe(0);
});

test('adds, switches and removes every kind of light and shadow without linking a program or leaking', async () => {
  const { app, game, screenshot, colorAt } = await mountLit(ALL_SHADOWS);
  await addYard(game, { builtIn: true });
  await screenshot();
  const before = await game.probe();
  expect(before).toMatchObject({ glError: 0 });
  expect(before.links).toBeGreaterThan(0);

  for (const type of Object.keys(CASTERS)) {
    await game.add('light', type, optionsOf(type));
    const plain = await screenshot();
    expect((await colorAt(plain, SHADED))[1], type).toBeGreaterThan(100);
    expect((await app.stats()).drawCalls, type).toBe(2);

    await game.set('light', { castShadow: true });
    const shaded = await screenshot();
    expect(await colorAt(shaded, SHADED), type).toEqual([0, 0, 0]);
    // Nothing but the shadow differs: no surface shades itself.
    expect(shaded.differences(plain), type).toBeLessThan(1300);
    await game.remove('light');
  }
  await app.fence();
  expect(await game.probe()).toEqual(before);
});

test("the library's own render worker, which downloads its lighting late, lights a world as any other", async () => {
  const pictures = [];
  for (const options of [{ render: undefined }, {}]) {
    const { game, screenshot } = await mountLit({ ...ALL_SHADOWS, ...options });
    await addYard(game, { builtIn: true });
    const neutral = await screenshot();
    await game.add('light', 'PointLight', optionsOf('PointLight', { castShadow: true }));
    pictures.push([neutral, await screenshot()]);
  }
  const [late, early] = pictures;
  expect(late[0].differences(late[1])).toBeGreaterThan(1000);
  expect(late.map((picture, index) => picture.differences(early[index], 0))).toEqual([0, 0]);
});

test('draws shadows with no stripes on two-sided surfaces, and the same ones 1,000 km from the origin', async () => {
  const { game, screenshot, colorAt } = await mountLit(ALL_SHADOWS);
  await addYard(game);
  await game.add('DirectionalLight', 'DirectionalLight', optionsOf('DirectionalLight', { intensity: 0.5 }));
  for (const type of ['PointLight', 'SpotLight']) await game.add(type, type, optionsOf(type, { intensity: 15 }));
  const plain = await screenshot();
  for (const type of Object.keys(CASTERS)) await game.set(type, { castShadow: true });
  const near = await screenshot();
  expect(near.differences(plain, 3)).toBeLessThan(1400);

  // The sun's texels lie on a grid fixed in the world, so the edge of its shadow depends on the place.
  await game.set('DirectionalLight', { visible: false });
  const local = await screenshot();
  await game.move('stage', [1e6 + 0.03, 0.01, -1e6]);
  expect((await screenshot()).differences(local)).toBeLessThan(5);
  await game.set('DirectionalLight', { visible: true });
  const far = await screenshot();
  expect(far.differences(near)).toBeLessThan(100);
  expect(await colorAt(far, SHADED)).toEqual([0, 0, 0]);
  expect((await colorAt(far, SUNNY))[1]).toBeGreaterThan(100);
});

test.each([0, 1e6])('keeps the edge of a sun shadow still while the view slides, %d m out', async (out) => {
  // Coarse texels, and a view from above that moves by whole pixels: any difference is shimmer.
  const { game, screenshot, colorAt } = await mountLit({ shadows: { mapSize: 128 } });
  await addYard(game);
  await game.add('sun', 'DirectionalLight', {
    position: [-2, 3, 1],
    intensity: 2,
    castShadow: true,
    shadowSoftness: 0,
  });
  await game.move('stage', [out, 0, out]);
  await game.set('camera', { projection: 'orthographic', height: 8 });
  await game.move('camera', [0, 10, 0]);
  await game.lookAt('camera', [0, 0, 0]);
  const first = await screenshot();
  expect((await colorAt(first, [1, 0, -0.5]))[1]).toBeLessThan(60);
  for (const pixels of [1, 3, 10]) {
    await game.move('camera', [(pixels * 8) / 128, 10, 0]);
    const moved = await screenshot();
    let worst = 0;
    for (let y = 0; y < 128; y++) {
      for (let x = 0; x < 110; x++) worst = Math.max(worst, Math.abs(moved.at(x, y)[1] - first.at(x + pixels, y)[1]));
    }
    expect(worst).toBeLessThan(6);
  }
});

test('refuses a light past the slots by the name of the option, and casts no shadow while they are off', async () => {
  const { game, screenshot, colorAt } = await mountLit({ lights: { point: 1 }, shadows: false });
  await addYard(game);
  await game.add('first', 'PointLight', optionsOf('PointLight'));
  const refusal = (option) => ({ code: 'LIMIT_REACHED', message: expect.stringContaining(option) });
  await expect(game.add('second', 'PointLight', {})).rejects.toMatchObject(refusal('lights.point is 1'));
  await game.remove('first');
  await game.add('second', 'PointLight', optionsOf('PointLight', { color: '#00ff00', castShadow: true }));
  const [red, green] = await colorAt(await screenshot(), SUNNY);
  expect(red).toBe(0);
  expect(green).toBeGreaterThan(100);
});
