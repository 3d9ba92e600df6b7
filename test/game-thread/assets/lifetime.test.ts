import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { boxModel, createWorld, lodModel } from 'twinloop/game';
import { expect, test } from 'vitest';
import { AssetLibrary } from '../../../src/game-thread/assets/asset-library.js';
import { GltfBuilder, PNG, TRIANGLE, toBase64, triangleGltf } from './gltf-builder.js';
import { Prop } from './prop.js';
import { serve } from './server.js';

const glb = triangleGltf().glb();

function usedBytes(world) {
  world.step(2);
  return world.stats().heapUsedBytes;
}

/** A world whose own buffers have grown to what they need. */
function warmWorld() {
  const world = createWorld();
  const prop = world.add(new Prop(boxModel()));
  world.step();
  world.remove(prop);
  return { world, empty: usedBytes(world) };
}

test('loads of one URL share one download and one model, until each is released', async () => {
  const { base, requests } = await serve({ 'a.glb': glb });
  const { world, empty } = warmWorld();
  const load = () => world.loadModel(`${base}a.glb`);
  const models = [...(await Promise.all([load(), load()])), await load()];
  expect([new Set(models).size, requests]).toEqual([1, ['a.glb']]);
  for (const model of models) {
    expect(usedBytes(world)).toBeGreaterThan(empty);
    model.release();
  }
  expect(usedBytes(world)).toBe(empty);

  const again = await load();
  models[0].release();
  expect(again).not.toBe(models[0]);
  expect([...again.primitives[0].attributes.position]).toEqual(TRIANGLE);
});

test('a released model lasts while a component shows it, and is refused after that', async () => {
  const { world, empty } = warmWorld();
  const model = await world.loadModel(glb);
  const loaded = usedBytes(world);
  const prop = world.add(new Prop(model));
  model.release();
  expect(usedBytes(world)).toBe(loaded);
  expect([...model.primitives[0].attributes.position]).toEqual(TRIANGLE);
  world.remove(prop);
  expect(usedBytes(world)).toBe(empty);
  expect(() => world.add(prop)).toThrow(/^DISPOSED.*released/);
});

test('a shape, a list of levels and a model of another world take heap only while they are shown', async () => {
  const { world, empty } = warmWorld();
  const own = await world.loadModel(glb);
  const props = [boxModel(), lodModel([own, boxModel()]), await createWorld().loadModel(glb)].map((model) =>
    world.add(new Prop(model)),
  );
  own.release();
  expect(usedBytes(world)).toBeGreaterThan(empty);
  expect([...props[1].model.primitives[0].attributes.position]).toEqual(TRIANGLE);
  for (const prop of props) world.remove(prop);
  expect(usedBytes(world)).toBe(empty);
});

test('a failed load is tried afresh', async () => {
  const files = {};
  const { base } = await serve(files);
  const world = createWorld();
  await expect(world.loadModel(`${base}a.glb`)).rejects.toThrow(/404/);
  files['a.glb'] = glb;
  expect((await world.loadModel(`${base}a.glb`)).name).toBe('a.glb');
});

test('progress counts the bytes of every file', async () => {
  const builder = new GltfBuilder().textured('a.png');
  const files = { 'a.gltf': builder.gltf('a.bin'), 'a.bin': builder.bin, 'a.png': PNG };
  const seen = [];
  await createWorld().loadModel(`${(await serve(files)).base}a.gltf`, {
    onProgress: (progress) => seen.push(progress),
  });
  const total = Object.values(files).reduce((sum, { length }) => sum + length, 0);
  expect(seen.at(-1)).toEqual({ loaded: total, total });
  expect(seen.length).toBeGreaterThanOrEqual(3);
});

test('an abort ends one caller, and the download with the last', async () => {
  const responses = [];
  const { base } = await serve({ 'a.glb': (response) => responses.push(response) && response.write(glb.slice(0, 9)) });
  const world = createWorld();
  const start = (controller, url = 'a.glb') => world.loadModel(base + url, { signal: controller.signal });

  const leaving = new AbortController();
  const [left, stayed] = [start(leaving), start(new AbortController())];
  await expect.poll(() => responses.length).toBe(1);
  leaving.abort();
  await expect(left).rejects.toThrow(/^ABORTED/);
  responses[0].end(glb.slice(9));
  (await stayed).release();
  await expect(start(leaving)).rejects.toThrow(/^ABORTED/);

  const only = new AbortController();
  const alone = start(only);
  await expect.poll(() => responses.length).toBe(2);
  only.abort();
  await expect(alone).rejects.toThrow(/^ABORTED/);
  await expect.poll(() => responses[1].destroyed).toBe(true);
});

test('loads of one texture share a download, whatever their sampling', async () => {
  const { base, requests } = await serve({ 'a.png': PNG, 'page.png': '<html>' });
  const world = createWorld();
  const load = (options?) => world.loadTexture(`${base}a.png`, options);
  const [first, second] = await Promise.all([load(), load()]);
  expect(second).toBe(first);
  expect(await load({ colorSpace: 'linear' })).not.toBe(first);
  expect(requests).toEqual(['a.png']);
  await expect(load({ colourSpace: 'linear' })).rejects.toThrow(/no option "colourSpace"/);
  await expect(world.loadTexture(`${base}none.png`)).rejects.toThrow(/^ASSET_FETCH_FAILED.*none.png/);
  await expect(world.loadTexture(`${base}page.png`)).rejects.toThrow(/^ASSET_INVALID.*HTML/);
});

test('the address of a texture is forgotten with the texture', async () => {
  setFlagsFromString('--expose-gc');
  const world = createWorld();
  const load = (name) => world.loadTexture(`data:image/png;name=${name};base64,${toBase64(PNG)}`);
  const kept = await load('kept');
  await Promise.all(['a', 'b', 'c'].map(load)).then(() => {});
  const remembered = () => {
    runInNewContext('gc')();
    return world.service(AssetLibrary).textures.size;
  };
  await expect.poll(remembered).toBe(1);
  expect(await load('kept')).toBe(kept);
});
