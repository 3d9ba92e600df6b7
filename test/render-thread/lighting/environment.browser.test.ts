import { expect, test } from 'vitest';
import { isBlue, isGreen, isRed } from '../../support/browser.js';
import { addYard, mountLit } from './lit-scene.js';

/** Red above the horizon. Below it, green towards -Z and blue towards +Z. */
const channelAt = (x, y) => (y < 16 ? 0 : x < 32 ? 1 : 2);
const pixels = (encode) =>
  Array.from({ length: 64 * 32 }, (_, index) => encode(channelAt(index % 64, index >> 6))).flat();

/** A Radiance file in which each colour has the value 4. */
function createHdr() {
  const header = new TextEncoder().encode('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n');
  return new Uint8Array([...header, ...pixels((channel) => [0, 0, 0, 131].with(channel, 128))]);
}

async function createPng() {
  const canvas = new OffscreenCanvas(64, 32);
  const data = new Uint8ClampedArray(pixels((channel) => [0, 0, 0, 255].with(channel, 200)));
  canvas.getContext('2d').putImageData(new ImageData(data, 64), 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

function expectNear(color, expected) {
  for (const [channel, value] of expected.entries())
    expect(Math.abs(color[channel] - value), `${color}`).toBeLessThan(4);
}

test('changes background, fog and exposure without linking a program', async () => {
  const { game, screenshot, colorAt } = await mountLit();
  await addYard(game);
  await game.remove('box');
  await game.move('camera', [0, 2, 7]);
  await game.add('light', 'AmbientLight', { intensity: Math.PI });
  await game.lookAt('camera', [0, 2, 0]);
  expectNear(await colorAt(await screenshot(), [0, 0, -19]), [255, 255, 255]);
  const { links } = await game.probe();

  await game.surround({ background: '#336699', fog: { near: 10, far: 20 }, exposure: 0.5 });
  const foggy = await screenshot();
  expectNear(foggy.at(5, 5), [0x33, 0x66, 0x99]);
  expectNear(await colorAt(foggy, [0, 0, -19]), [0x33, 0x66, 0x99]);
  expectNear(await colorAt(foggy, [0, 0, 1]), [188, 188, 188]);

  await game.surround({ fog: null });
  expectNear(await colorAt(await screenshot(), [0, 0, -19]), [188, 188, 188]);
  expect(await game.probe()).toMatchObject({ links, glError: 0 });
});

test('shows a picture as a panorama, under either projection, or over the screen', async () => {
  const { game, screenshot, errors } = await mountLit({ toneMapping: 'aces' });
  await game.surroundWith(await createPng(), 'background');
  const ahead = await screenshot();
  expectNear(ahead.at(64, 20), [200, 0, 0]);
  expectNear(ahead.at(64, 110), [0, 200, 0]);
  await game.set('camera', { projection: 'orthographic' });
  expect((await screenshot()).differences(ahead)).toBe(0);

  // What was towards +Z is turned to +X, where the camera now looks.
  await game.lookAt('camera', [9, 0, 5]);
  await game.surround({ rotation: Math.PI / 2 });
  expectNear((await screenshot()).at(64, 110), [0, 0, 200]);

  await game.surround({ backgroundFit: 'screen' });
  const flat = await screenshot();
  expect([isRed(flat.at(64, 0)), isGreen(flat.at(20, 127)), isBlue(flat.at(110, 110))]).toEqual([true, true, true]);

  await game.surroundWith(new TextEncoder().encode('#?RADIANCE\nbroken'), 'background', 'lighting');
  expectNear((await screenshot()).at(64, 64), [0, 0, 0]);
  await expect.poll(() => errors.splice(0)).toMatchObject([{ code: 'ASSET_INVALID' }]);
});

test('lights by an HDR panorama or the studio with the same material programs, and gives all back', async () => {
  const { app, game, screenshot } = await mountLit();
  await game.add('mirror', 'Solid', { shape: 'ball', metalness: 1, roughness: 0 });
  await game.move('camera', [0, 0, 1.5]);
  const unlit = await screenshot();
  const before = await game.probe();

  await game.surroundWith(createHdr(), 'background', 'lighting');
  await game.surround({ exposure: 0.125 });
  const lit = await screenshot();
  expectNear(lit.at(5, 5), [188, 0, 0]);
  expectNear(lit.at(5, 120), [0, 188, 0]);
  expectNear(lit.at(64, 45), [188, 0, 0]);
  expectNear(lit.at(64, 78), [0, 0, 188]);

  // The reflection turns the same way as the panorama: +Z goes to +X.
  await game.surround({ rotation: Math.PI / 2, intensity: 2 });
  const turned = await screenshot();
  expect([turned.at(120, 120), turned.at(84, 80)].map(isBlue)).toEqual([true, true]);
  expectNear(turned.at(64, 45), [255, 0, 0]);

  // An image that only lights is read once.
  const { textures } = await game.probe();
  await game.surround({ background: '#000000' });
  expectNear((await screenshot()).at(64, 45), [255, 0, 0]);
  expect((await game.probe()).textures).toBe(textures - 1);

  await game.surround({ lighting: 'studio', background: '#000000', intensity: 1, exposure: 1 });
  expect((await screenshot()).find(([red, , blue]) => red > 60 && Math.abs(red - blue) < 10).count).toBeGreaterThan(
    4000,
  );
  expect((await game.probe()).solidLinks).toBe(before.solidLinks);

  await game.removeEnvironment();
  expect((await screenshot()).differences(unlit, 0)).toBe(0);
  await app.fence();
  expect(await game.probe()).toMatchObject({ textures: before.textures, geometries: before.geometries, glError: 0 });
});
