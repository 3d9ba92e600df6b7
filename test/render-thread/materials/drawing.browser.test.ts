import { expect, test } from 'vitest';
import { isBlue, isGreen, isLit, isRed } from '../../support/browser.js';
import { at, mountTiles } from './mount-tiles.js';

const UNLIT = { shading: 'unlit' };
const RED_OVER_BLUE = { pixels: new Uint8Array([0, 0, 255, 255, 255, 0, 0, 255]), width: 1, height: 2 };
const SHARP = { magFilter: 'nearest' };

async function encode(top, bottom) {
  const context = new OffscreenCanvas(2, 2).getContext('2d');
  for (const [row, color] of [top, bottom].entries()) {
    context.fillStyle = color;
    context.fillRect(0, row, 2, 1);
  }
  return new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
}

test('draws one material, hooks and all, on every factory, with uniforms that belong to each object', async () => {
  const { game, screenshot } = await mountTiles();
  await game.define('lifted', {
    ...UNLIT,
    parameters: { lift: 0.5, paint: '#00ff00' },
    vertex: 'vertex.offset.y += lift;',
    surface: 'surface.color *= paint; if (surface.random > 0.5) surface.color = surface.dynamic.yxx;',
  });
  await game.add('plain', 'lifted', { at: [-1.5, -1, 0], size: 0.75 });
  await game.add('instanced', 'lifted', { at: [-0.5, -1, 0], size: 0.75, instanced: true });
  await game.add('first', 'lifted', { at: [0.5, -1, 0], size: 0.75, factory: 'fetched' });
  await game.add('second', 'lifted', { at: [1.5, -1, 0], size: 0.75, factory: 'fetched', seed: 1 });
  await game.add('clipped', 'lifted', { factory: 'clipped' });
  const picture = await screenshot();
  for (const x of [-1.5, -0.5, 0.5]) expect(at(picture, x, -0.25)).toEqual([0, 255, 0]);
  expect(at(picture, 1.5, -0.25)).toEqual([255, 0, 0]);
  for (const x of [-1.5, -0.5, 0.5, 1.5]) expect([at(picture, x, -1), at(picture, x, 0)].some(isLit)).toBe(false);
  expect(at(picture, -1.5, 1)).toEqual([0, 255, 0]);
  expect(isLit(at(picture, -0.5, 1))).toBe(false);
});

test('shades standard and physical surfaces, with or without normals, and lets a hook change them', async () => {
  const { game, screenshot } = await mountTiles();
  await game.define('red', { color: '#ff0000' });
  await game.derive('coated', 'red', { clearcoat: 1, sheen: 0.2, iridescence: 0.1, anisotropy: 0.2, ior: 1.4 });
  await game.define('glowing', { color: 'black', surface: 'surface.emissive = vec3(0.0, 0.0, surface.normal.z);' });
  await game.define('painted', {});
  await game.add('smooth', 'red', { at: [-1.5, 1, 0] });
  await game.add('flat', 'red', { at: [-0.5, 1, 0], flat: true });
  await game.add('fetched', 'red', { at: [0.5, 1, 0], factory: 'fetched' });
  await game.add('coated', 'coated', { at: [1.5, 1, 0] });
  await game.add('glowing', 'glowing', { at: [-1, -1, 0] });
  await game.add('painted', 'painted', { at: [1, -1, 0], color: [0, 1, 0] });
  const picture = await screenshot();
  expect(isRed(at(picture, -1.5, 1))).toBe(true);
  for (const x of [-0.5, 0.5]) expect(at(picture, x, 1)).toEqual(at(picture, -1.5, 1));
  expect(isRed(at(picture, 1.5, 1))).toBe(true);
  expect(at(picture, 1.5, 1)).not.toEqual(at(picture, -1.5, 1));
  expect(isBlue(at(picture, -1, -1))).toBe(true);
  expect(isGreen(at(picture, 1, -1))).toBe(true);
});

test('blends as each mode says', async () => {
  const { game, screenshot } = await mountTiles();
  await game.define('back', { ...UNLIT, color: '#0000ff' });
  await game.add('back', 'back', { at: [0, 0, -1], size: 4 });
  const blends = ['masked', 'transparent', 'additive', 'premultiplied'];
  await game.addGrid(
    'back',
    blends.map((blend) => ({ blend, color: '#ff0000', opacity: 0.4 })),
    4,
  );
  const picture = await screenshot();
  expect(blends.map((_, index) => at(picture, index - 1.5, 1.5))).toEqual([
    [0, 0, 255],
    [102, 0, 153],
    [102, 0, 255],
    [255, 0, 153],
  ]);
});

test('changes dynamic parameters, textures and collections without linking', async () => {
  const { game, screenshot, links } = await mountTiles();
  await game.define('base', { ...UNLIT, map: { texture: { ...RED_OVER_BLUE, ...SHARP } } });
  await game.derive('dynamic', 'base', {}, 'dynamic');
  await game.define('reader', {
    ...UNLIT,
    uses: ['vec3 tinted() { return tint.color * tint.amount; }'],
    surface: 'surface.color = tinted();',
  });
  await game.define('coat', { color: 'white', switches: { clearcoat: true } });
  await game.derive('coating', 'coat', {}, 'dynamic');
  await game.add('base', 'base', { at: [-1, 1, 0] });
  await game.add('dynamic', 'dynamic', { at: [1, 1, 0] });
  await game.add('reader', 'reader', { at: [-1, -1, 0] });
  await game.add('coating', 'coating', { at: [1, -1, 0] });
  const before = await screenshot();
  expect([at(before, 1, 1.25), at(before, 1, 0.75), at(before, -1, -1)]).toEqual([
    [255, 0, 0],
    [0, 0, 255],
    [255, 0, 0],
  ]);

  const linked = await links();
  await game.set('dynamic', 'map', { texture: { bytes: await encode('#ffffff', '#ff0000'), ...SHARP } });
  await game.set('dynamic', 'color', '#00ff00');
  await game.set('coating', 'clearcoat', 1);
  await game.setTint('color', '#0000ff');
  const after = await screenshot();
  expect([at(after, 1, 1.25), at(after, 1, 0.75), at(after, -1, 1.25), at(after, -1, -1)]).toEqual([
    [0, 255, 0],
    [0, 0, 0],
    [255, 0, 0],
    [0, 0, 255],
  ]);
  expect(at(after, 1, -1)).not.toEqual(at(before, 1, -1));
  expect(await links()).toBe(linked);
});

test('reads encoded, transformed, external and undecodable textures, and gives them back', async () => {
  const { app, game, screenshot, errors } = await mountTiles();
  const bytes = await encode('#ff0000', '#0000ff');
  const maps = {
    upright: { texture: { bytes, ...SHARP } },
    unflipped: { texture: { bytes, flipY: false, ...SHARP } },
    shifted: { texture: { bytes }, view: { offset: [0, 0.5], ...SHARP } },
    damaged: { texture: { name: 'cracked', bytes: bytes.slice(0, 20) } },
  };
  for (const [index, [name, map]] of Object.entries(maps).entries()) {
    await game.define(name, { ...UNLIT, map });
    await game.add(name, name, { at: [index - 1.5, 1, 0] });
  }
  await game.define('screen', {
    ...UNLIT,
    parameters: { feed: { texture: 'external' } },
    surface: 'surface.color = texture(feed, surface.uv).rgb;',
  });
  await game.add('screen', 'screen', { at: [0, -1, 0] });
  const picture = await screenshot();
  expect([-1.5, -0.5, 0.5, 1.5].map((x) => at(picture, x, 1.25))).toEqual([
    [255, 0, 0],
    [0, 0, 255],
    [0, 0, 255],
    [255, 255, 255],
  ]);
  expect(isLit(at(picture, 0, -1))).toBe(false);
  expect(errors.splice(0)).toMatchObject([{ code: 'ASSET_INVALID', message: expect.stringContaining('"cracked"') }]);
  await game.fillExternal([0, 255, 0, 255]);
  expect(at(await screenshot(), 0, -1)).toEqual([0, 255, 0]);

  const { textures } = await app.stats();
  await game.clear();
  await app.fence();
  expect((await app.stats()).textures).toBe(textures - 3);
});

test('casts shadows that follow the vertex hook and the mask, with no link at their first draw', async () => {
  const { game, screenshot } = await mountTiles({ shadows: { mapSize: 256 } });
  await game.addSun([-5, 0, 5]);
  await game.define('wall', {});
  await game.define('moved', { color: 'red', twoSided: true, vertex: 'vertex.offset.y += 1.0;' });
  await game.define('cut', {
    color: 'red',
    twoSided: true,
    blend: 'masked',
    surface: 'surface.opacity = surface.uv.y;',
  });
  await game.add('wall', 'wall', { at: [0, 0, -2], size: 4 });
  await game.add('moved', 'moved', { at: [-1, 0, 0], castShadow: true });
  await game.add('cut', 'cut', { at: [-1, -1, 0], castShadow: true });
  const picture = await screenshot();
  const shaded = (y) => at(picture, 1, y)[1] < at(picture, 0, 0)[1] - 60;
  expect([1, 0, -0.75, -1.25].map(shaded)).toEqual([true, false, true, false]);
  const variants = (await game.report()).materials.flatMap(({ variants }) => variants);
  expect(variants.filter(({ pass, used }) => pass === 'depth' && used)).toHaveLength(2);
  expect(variants.filter(({ origin }) => origin === 'draw')).toEqual([]);
});

test('gives hooks a time that is right to the frame after 30 days', async () => {
  const { game, screenshot } = await mountTiles();
  const start = 30 * 86_400;
  const rate = Math.fround(1.37);
  const fract = (value) => value - Math.floor(value);
  const cases = {
    'sin(time * rate + 1.0) * 0.5 + 0.5': (time) => Math.sin(time * rate + 1) * 0.5 + 0.5,
    'fract(vec2(-rate) * time).y': (time) => fract(-rate * time),
    'mod(time, 0.5)': (time) => time % 0.5,
    'time - start': (time) => time - start,
    'fract(copy * 2.25)': (time) => fract(time * 2.25),
  };
  const choices = Object.keys(cases).map((glsl, index) => `if (int(surface.uv.x * 8.0) == ${index}) value = ${glsl};`);
  const surface = `float copy = time, value; ${choices.join('')} surface.color = sRGBTransferEOTF(vec4(value)).rgb;`;
  await game.define('clock', { shading: 'unlit', parameters: { rate, start }, surface });
  await game.add('clock', 'clock', { size: 4 });
  for (const time of [start + 0.3, start + 0.3 + 1 / 60]) {
    await game.ask('setTime', time);
    const picture = await screenshot();
    const shown = Object.keys(cases).map((_, index) => picture.at(index * 8 + 4, 32)[0]);
    expect(shown).toEqual(Object.values(cases).map((value) => expect.closeTo(value(time) * 255, -0.5)));
  }
});
