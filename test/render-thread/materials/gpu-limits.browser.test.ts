import { expect, test } from 'vitest';
import { createOddCharacter } from '../../game-thread/skeletal/odd-character.js';
import { isGreen, isRed, mountForTest } from '../../support/browser.js';
import { at, mountTiles } from './mount-tiles.js';

const render = () => new Worker(new URL('./small-gpu.render.ts', import.meta.url), { type: 'module' });
const game = () => new Worker(new URL('./surfaces.game.ts', import.meta.url), { type: 'module' });

const WHITE = { texture: { pixels: new Uint8Array([255, 255, 255, 255]), width: 1, height: 1 } };
const CORE_SLOTS = ['map', 'aoMap', 'emissiveMap', 'normalMap', 'roughnessMap', 'metalnessMap'];
const filled = (names, value = WHITE) => Object.fromEntries(names.map((name) => [name, value]));
const most = (programs, need) => Math.max(...programs.map((program) => program[need]));

test("fits WebGL2's least limits by default, with a glTF material on every vertex factory", async () => {
  const { app, picture } = await mountForTest({ game, render, width: 32, height: 32 });
  await app.game.addSun();
  await app.game.define({ ...filled(CORE_SLOTS), color: 'red', blend: 'masked', twoSided: true });
  await app.game.show(['character', 'crowd'], { glb: await createOddCharacter() });
  await app.step();
  await app.game.show(['mesh', 'instances', 'meshParticles', 'sprites', 'ribbons']);
  await app.step();
  expect((await picture()).find().count).toBeGreaterThan(20);
  const programs = await app.game.ask('programs');
  expect(programs.filter(({ fragmentTextures }) => fragmentTextures >= 9).length).toBeGreaterThanOrEqual(7);
  const limits = { fragmentVectors: 224, vertexVectors: 256, varyings: 15, fragmentTextures: 16, vertexTextures: 16 };
  for (const [need, limit] of Object.entries(limits)) {
    expect(most(programs, need), need).toBeGreaterThan(3);
    expect(most(programs, need), need).toBeLessThanOrEqual(limit);
  }
  expect(await app.game.ask('faults')).toEqual([]);
}, 180_000);

test.each([
  [{ lights: { directional: 8, point: 32, spot: 8 } }, /has 224 \(MAX_FRAGMENT_UNIFORM_VECTORS\). Lower lights/],
  [{ shadows: { mapSize: 4096 } }, /MAX_TEXTURE_SIZE .* Lower shadows.mapSize/],
])('refuses %j on a small GPU, and names the limit and the option', async (options, message) => {
  const refusal = { code: 'LIMIT_REACHED', message: expect.stringMatching(message) };
  await expect(mountTiles({ render, ...options })).rejects.toMatchObject(refusal);
});

test('names the limit that a material passes, and draws it without its last maps if that is enough', async () => {
  const slots = { directional: 6, point: 0, spot: 0 };
  const { game, screenshot, errors } = await mountTiles({ render, lights: slots, shadows: { ...slots, mapSize: 64 } });
  const names = (count) => Array.from({ length: count }, (_, index) => `value${index}`);
  const materials = {
    maps: { ...filled([...CORE_SLOTS, 'alphaMap', 'specularIntensityMap', 'specularColorMap']), color: 'red' },
    values: { shading: 'unlit', parameters: filled(names(230), 0), surface: `${names(230).join('+')};` },
    textures: { shading: 'unlit', parameters: filled(names(17)), vertex: `${names(17).join(';')};` },
  };
  for (const [index, [name, options]] of Object.entries(materials).entries()) {
    await game.define(name, options);
    await game.add(name, name, { at: [index - 1.5, 0, 0] });
  }
  await game.define('crowded', { shading: 'unlit' });
  await game.add('crowded', 'crowded', { factory: 'crowded', at: [0, 1.5, 0] });
  const [red, green, blue] = at(await screenshot(), -1.5, 0);
  expect(red).toBeGreaterThan(Math.max(green, blue) + 40);
  expect(most(await game.ask('programs'), 'fragmentTextures')).toBe(16);
  expect(
    errors
      .splice(0)
      .map(({ message }) => message)
      .sort(),
  ).toEqual([
    expect.stringMatching(/^LIMIT_REACHED: material "crowded" needs 18 varyings.* has 15 \(MAX_VARYING_VECTORS\)/),
    expect.stringMatching(
      /"maps" needs 17 .* \(MAX_TEXTURE_IMAGE_UNITS\).* shadows .* without its specularColorMap\.$/,
    ),
    expect.stringMatching(/"textures" needs 17 .* \(MAX_VERTEX_TEXTURE_IMAGE_UNITS\)/),
    expect.stringMatching(/"values" needs .* \(MAX_FRAGMENT_UNIFORM_VECTORS\). Use fewer parameters/),
  ]);
});

test('scales down pixels and files that are wider than the GPU allows, and says so', async () => {
  const { game, screenshot, errors } = await mountTiles({ render });
  const width = 5000;
  const pixels = Uint8ClampedArray.from({ length: width * 4 }, (_, index) =>
    index % 4 === 3 || index % 4 === Number(index >= width * 2) ? 255 : 0,
  );
  const canvas = new OffscreenCanvas(width, 1);
  canvas.getContext('2d').putImageData(new ImageData(pixels, width), 0, 0);
  const bytes = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  const textures = { pixels: { pixels, width, height: 1 }, file: { bytes } };
  for (const [index, [name, texture]] of Object.entries(textures).entries()) {
    await game.define(name, { shading: 'unlit', map: { texture: { ...texture, name } } });
    await game.add(name, name, { at: [0, index * 2 - 1, 0], size: 2 });
  }
  const picture = await screenshot();
  for (const y of [-1, 1]) expect([isRed(at(picture, -0.5, y)), isGreen(at(picture, 0.5, y))]).toEqual([true, true]);
  expect(await game.ask('faults')).toEqual([]);
  expect(
    errors
      .splice(0)
      .map(({ detail }) => detail)
      .sort(),
  ).toEqual(
    ['file', 'pixels'].map(
      (name) => `texture "${name}" is 5000 by 1, and this GPU's MAX_TEXTURE_SIZE is 2048. It is drawn at 1250 by 1.`,
    ),
  );
});
