import { createStore, get, set } from 'idb-keyval';
import { expect, test } from 'vitest';
import { createOddCharacter } from '../../game-thread/skeletal/odd-character.js';
import { isRed } from '../../support/browser.js';
import firstList from './first-variant-list.txt?raw';
import { at, mountTiles } from './mount-tiles.js';

const store = createStore('twinloop', 'shaders');
const SHADOWS = { lights: { directional: 1, point: 1, spot: 0 }, shadows: { directional: 1, point: 1, mapSize: 64 } };
const WHITE = { texture: { pixels: new Uint8Array([255, 255, 255, 255]), width: 1, height: 1 } };

/** Meets colour and shadow passes, three factories, textures, a mask, glass and a change of quality. */
async function playThrough({ app, game, screenshot }) {
  await app.step();
  await game.addSun([-5, 0, 5]);
  await game.define('leaf', {
    color: 'red',
    map: WHITE,
    blend: 'masked',
    vertex: 'vertex.offset.x = 0.01 * float(QUALITY);',
  });
  await game.define('spark', { shading: 'unlit', blend: 'additive', map: WHITE });
  await game.define('glass', { transmission: 1 });
  await game.add('leaf', 'leaf', { castShadow: true, at: [-1, 1, 0] });
  await app.fence();
  await game.add('spark', 'spark', { factory: 'fetched', at: [1, 1, 0] });
  await app.step();
  await game.setQuality('low');
  await game.add('glass', 'glass', { instanced: true, at: [1, -1, 0] });
  expect(isRed(at(await screenshot(), -1, 1))).toBe(true);
}

const castGame = () => new Worker(new URL('./cast.game.ts', import.meta.url), { type: 'module' });

async function origins(game) {
  const { materials } = await game.report();
  return [...new Set(materials.flatMap(({ variants }) => variants.map(({ origin }) => origin)))];
}

async function lateCauses(game) {
  return (await game.report()).materials.flatMap(({ variants }) =>
    variants.flatMap(({ lateCause }) => lateCause ?? []),
  );
}

test('links no program after loading, from the stored cache or from a shipped list', async () => {
  const shaderCache = `play-through ${Math.random()}`;
  const first = await mountTiles({ ...SHADOWS, shaderCache });
  const linksAtFirst = await first.links();
  await playThrough(first);
  expect((await first.links()) - linksAtFirst).toBeGreaterThan(5);
  expect((await lateCauses(first.game)).length).toBeGreaterThan(5);
  const list = await first.game.exportList();
  const storedCount = async () => (await get('variants', store))?.[0].list.variants.length;
  await expect.poll(storedCount, { timeout: 20_000 }).toBe(list.variants.length);
  await first.app.dispose();

  const reloaded = await mountTiles({ ...SHADOWS, shaderCache });
  const linksAfterLoading = await reloaded.links();
  await playThrough(reloaded);
  expect(await reloaded.links()).toBe(linksAfterLoading);
  expect(await lateCauses(reloaded.game)).toEqual([]);
  await reloaded.app.dispose();

  const visitor = await mountTiles(SHADOWS);
  const text = `\uFEFF${JSON.stringify(list, null, 2).replaceAll('\n', '\r\n')}`;
  expect(await visitor.game.precache(text)).toMatchObject({ done: list.variants.length, failed: 0 });
  const linksAfterList = await visitor.links();
  await playThrough(visitor);
  expect(await visitor.links()).toBe(linksAfterList);
}, 120_000);

test("warms today's shaders of every built-in factory from a list that the first release exported", async () => {
  const { app, game, screenshot } = await mountTiles({ game: castGame, shadows: { mapSize: 64 } });
  const { variants, factories } = JSON.parse(firstList);
  expect(factories).toHaveLength(10);
  const { done, failed } = await game.precache(firstList);
  // A factory that has been split into variants warms each.
  expect([done >= variants.length, failed]).toEqual([true, 0]);
  await game.bringOn(await createOddCharacter());
  await app.step(2);
  expect((await screenshot()).find().count).toBeGreaterThan(100);
  expect(await origins(game)).toEqual(['precache']);
  expect((await game.exportList()).variants.length).toBeGreaterThanOrEqual(variants.length);
}, 120_000);

test('keeps the list when the context is lost, and warms it again with all that was precached', async () => {
  const { app, game, links, errors } = await mountTiles();
  await game.define('gone', { shading: 'unlit' });
  await game.define('coming', { shading: 'unlit', twoSided: true });
  await game.add('gone');
  await game.precache(['coming']);
  await game.clear();
  const list = await game.exportList();
  expect(list.variants).toMatchObject([{ material: 'gone' }]);

  await new Promise((resolve) => {
    app.onRendererRestart(resolve);
    game.tell('loseContext');
  });
  errors.splice(0);
  expect(await game.exportList()).toEqual(list);
  await game.precache([]);
  const before = await links();
  for (const name of ['gone', 'coming']) await game.add(name);
  expect(await links()).toBe(before);
});

test('starts from a damaged store, mends it, and skips what it cannot use of a list', async () => {
  const shaderCache = 'damaged';
  const damaged = [null, { name: shaderCache, list: { format: 'twinloop-variants', version: 1, maps: 7 } }];
  await set('variants', damaged, store);
  const { game, screenshot, errors } = await mountTiles({ shaderCache, shadows: { mapSize: 64 } });
  await game.define('red', { shading: 'unlit', color: 'red' });
  await game.add('red');
  expect(isRed(at(await screenshot(), 0, 0))).toBe(true);
  const list = await game.exportList();
  await expect.poll(async () => (await get('variants', store))[0]?.list, { timeout: 20_000 }).toEqual(list);

  const [variant] = list.variants;
  list.maps.push({ ...list.maps[0], surface: 'no longer GLSL' });
  list.variants.push({ ...variant, map: 1 }, { ...variant, map: 9 });
  expect(await game.precache(list)).toMatchObject({ done: 2, failed: 1 });
  expect(await game.precache({ ...list, version: 0 })).toMatchObject({ total: 0 });
  await expect.poll(() => errors.length).toBe(2);
  expect(errors.splice(0).map(({ detail }) => detail)).toEqual([
    expect.stringContaining('the first at index 2'),
    expect.stringContaining('version 0'),
  ]);

  // More shadows than a GPU has samplers for: that variant fails, and the material's others are unharmed.
  await game.define('lit', { color: 'red' });
  await game.add('lit');
  const both = await game.exportList();
  const lit = both.variants.find(({ material }) => material === 'lit');
  const greedy = { ...lit, scene: { ...lit.scene, directionalLights: 40, directionalShadows: 40 } };
  expect(await game.precache({ ...both, variants: [greedy] })).toMatchObject({ failed: 1 });
  await game.add('second', 'lit', { at: [1, 1, 0] });
  expect(isRed(at(await screenshot(), 1, 1))).toBe(true);
  await expect(game.precache('<!doctype html>')).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' });
});

test('draws on when the store cannot be opened, and then when its quota is full', async () => {
  const render = () => new Worker(new URL('./faulty-store.render.ts', import.meta.url), { type: 'module' });
  const { game, screenshot } = await mountTiles({ shaderCache: true, render });
  await game.define('red', { shading: 'unlit', color: 'red' });
  await game.add('red');
  await expect.poll(() => game.ask('faults'), { timeout: 20_000 }).toEqual(['SecurityError', 'QuotaExceededError']);
  expect(isRed(at(await screenshot(), 0, 0))).toBe(true);
});

test('starts, compiles and ends fences when neither the store nor the driver ever reports', async () => {
  const render = () => new Worker(new URL('./silent.render.ts', import.meta.url), { type: 'module' });
  const { game, screenshot } = await mountTiles({ shaderCache: true, render });
  await game.define('red', { shading: 'unlit', color: 'red' });
  await game.add('red');
  expect(isRed(at(await screenshot(), 0, 0))).toBe(true);
});

test('takes links that block for neither a hang nor a start that is stuck', async () => {
  const { app, errors } = await mountTiles({
    game: () => new Worker(new URL('./slow-link.game.ts', import.meta.url), { type: 'module' }),
    render: () => new Worker(new URL('./slow-link.render.ts', import.meta.url), { type: 'module' }),
    data: 4,
    startTimeout: 7,
    hangTimeout: 1,
  });
  await app.game.add('late');
  await app.fence();
  expect([await app.stats(), errors]).toEqual([expect.objectContaining({ programs: 5, rendererRestarts: 0 }), []]);
});
