import { expect, test } from 'vitest';
import { mountLit } from './lit-scene.js';

const GENERAL = '2 4 2 USE_SHADOWMAP USE_FOG USE_ENVMAP';
const YARD = [
  ['add', 'floor', 'Block', { size: [40, 1, 40] }, [0, -0.5, 0]],
  ['add', 'box', 'Block', {}, [0, 1.5, 0]],
  ['move', 'camera', [0, 6, 7]],
  ['lookAt', 'camera', [0, 0, 0]],
  ['add', 'sun', 'DirectionalLight', { position: [-2, 3, 0], intensity: 0.5 }],
];

test('draws by a program for the lighting that loading left, and links nothing when the lighting changes', async () => {
  const shadows = { directional: 1, point: 1, spot: 1, mapSize: 128 };
  const { app, game, screenshot, colorAt } = await mountLit({ width: 256, height: 256, shadows, data: YARD });
  const drawn = async () => ({ picture: await screenshot(), program: await app.render.litProgram() });
  const first = await drawn();
  expect(first.program).toBe('1 0 0 TL_UNROLLED_LIGHTS');
  const { links } = await game.probe();

  await game.add('lamp', 'PointLight', { position: [3, 3, 0], color: '#ff0000', intensity: 20 });
  await game.add('torch', 'PointLight', { position: [0, 3, 3], color: '#00ff00', intensity: 20, castShadow: true });
  await game.add('beam', 'SpotLight', { position: [0, 4, -3], intensity: 30, penumbra: 0.5, castShadow: true });
  await game.add('fill', 'AmbientLight', { intensity: 0.2 });
  await game.set('sun', { castShadow: true });
  await game.surround({ fog: { near: 10, far: 30 } });
  const looped = await drawn();
  expect(looped.program).toBe(GENERAL);
  expect(looped.picture.differences(first.picture)).toBeGreaterThan(20_000);
  expect(await game.probe()).toMatchObject({ links });

  // This program has three's own code for each light, which makes it the loop's oracle.
  await game.precache();
  const unrolled = await drawn();
  expect(unrolled.program).toBe('1 2 1 TL_UNROLLED_LIGHTS USE_SHADOWMAP USE_FOG');
  expect(unrolled.picture.differences(looped.picture, 2)).toBe(0);

  for (const name of ['lamp', 'torch', 'beam', 'fill']) await game.remove(name);
  await game.set('sun', { castShadow: false });
  await game.surround({ fog: null });
  const again = await drawn();
  expect([again.program, again.picture.differences(first.picture, 0)]).toEqual([first.program, 0]);
  expect(await game.probe()).toMatchObject({ links: links + 1, glError: 0 });

  // A light of the user's own comes after four idle slots.
  await app.render.addOwnLight();
  const [red, , blue] = await colorAt(await screenshot(), [-1, 0, 2]);
  expect(blue).toBeGreaterThan(red + 40);
});

test('specializes a shader that an object first needs during play', async () => {
  const { app, game, screenshot } = await mountLit({ width: 256, height: 256 });
  await app.step();
  await game.add('box', 'Block', {});
  await app.fence();
  const { links } = await game.probe();
  expect((await screenshot()).find().count).toBeGreaterThan(1000);
  expect([await app.render.litProgram(), (await game.probe()).links]).toEqual(['1 0 0 TL_UNROLLED_LIGHTS', links]);
});
