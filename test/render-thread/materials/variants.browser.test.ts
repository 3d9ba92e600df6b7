import { expect, test } from 'vitest';
import { isGreen, isLit, isRed } from '../../support/browser.js';
import { at, mountTiles } from './mount-tiles.js';

const UNLIT = { shading: 'unlit' };
const MAGENTA = [255, 0, 255];
const SWITCHES = Array.from({ length: 10 }, (_, index) => `bit${index}`);
const BITS = {
  ...UNLIT,
  color: 'black',
  switches: Object.fromEntries(SWITCHES.map((name) => [name, false])),
  surface: SWITCHES.map((name, index) => `#if ${name}\nsurface.color[${index % 3}] += 1.0;\n#endif`).join('\n'),
};

test('links one program for 1,000 instances that differ only in parameters', async () => {
  const { game, screenshot, links } = await mountTiles();
  const before = await links();
  await game.define('tinted', { ...UNLIT, parameters: { blue: 0 }, surface: 'surface.color.b = blue;' });
  const instance = (_, index) => ({
    color: [index % 2, 1 - (index % 2), 0],
    parameters: { blue: index < 500 ? 0 : 1 },
  });
  await game.addGrid('tinted', Array.from({ length: 1000 }, instance), 32);
  const picture = await screenshot();
  expect([picture.at(1, 1), picture.at(3, 1), picture.at(1, 61), picture.at(3, 61)]).toEqual([
    [0, 255, 0],
    [255, 0, 0],
    [0, 255, 255],
    [255, 0, 255],
  ]);
  expect((await links()) - before).toBe(1);
});

test('compiles only the combinations of 10 switches that are in use, keeps them, and reports them', async () => {
  const { app, game, screenshot, links } = await mountTiles();
  const before = await links();
  await game.define('bits', BITS);
  expect(await game.stateOf('bits')).toBe('unused');
  const instances = [{}, { bit0: true }, { bit4: true }, { bit0: true, bit1: false }].map((switches) => ({ switches }));
  await game.addGrid('bits', instances, 4);
  const picture = await screenshot();
  expect([-0.5, 0.5, 1.5].map((x) => at(picture, x, 1.5))).toEqual([
    [255, 0, 0],
    [0, 255, 0],
    [255, 0, 0],
  ]);
  expect((await links()) - before).toBe(3);
  await expect.poll(() => game.stateOf('bits')).toBe('ready');

  await game.clear();
  await app.step();
  await game.addGrid('bits', instances, 4);
  expect((await links()) - before).toBe(3);

  await game.derive('ninth', 'bits', { switches: { bit4: true, bit9: true } });
  await game.add('ninth');
  await app.fence();
  await game.add('sprite', 'ninth', { factory: 'fetched' });
  const [report] = (await game.report()).materials;
  expect(report).toMatchObject({ name: 'bits', possible: 1024 * 3 * 2 * 3, kept: 8, compiled: 5, used: 5 });
  expect(report.compileMs).toBeGreaterThan(0);
  expect(report.variants.map(({ lateCause }) => lateCause)).toEqual([
    ...Array(3),
    'a new shader map: bit9 = 1',
    'first use with the "sprite" factory',
  ]);
});

test('keeps drawing the old shader until the new one is ready, and spreads compiles over frames', async () => {
  const { game, screenshot } = await mountTiles();
  const surface =
    '#if QUALITY == QUALITY_HIGH\nsurface.color = vec3(1, 0, 0);\n#else\nsurface.color = vec3(0, 1, 0);\n#endif';
  for (const index of [0, 1, 2, 3]) {
    await game.define(`tile ${index}`, { surface: `${surface}\nsurface.roughness = 0.9${index};` });
    await game.add(`tile ${index}`, `tile ${index}`, { at: [index - 1.5, 0, 0] });
  }
  expect((await screenshot()).find(isRed).count).toBe(4 * 16 * 16);
  await game.ask('frames');
  await game.setQuality('low');
  const frames = await game.ask('frames');
  expect(frames.every(({ drawn }) => drawn.length === 4)).toBe(true);
  expect(frames.filter(({ links }) => links > 0).length).toBeGreaterThan(1);
  expect(new Set(frames.flatMap(({ drawn }) => drawn)).size).toBe(8);
  expect((await screenshot()).find(isGreen).count).toBe(4 * 16 * 16);
});

test('lets a new object wait, or show the fallback if its material asks for that', async () => {
  const { game } = await mountTiles();
  const materialsSeen = async (key, options) => {
    await game.clear();
    await game.ask('frames');
    await game.define(key, options);
    await game.add(key);
    return new Set((await game.ask('frames')).flatMap(({ drawn }) => drawn)).size;
  };
  expect(await materialsSeen('patient', { ...UNLIT, twoSided: true })).toBe(1);
  // The fallback is a shader too, and its own first compile may end with the material's.
  await materialsSeen('first eager', { ...UNLIT, whilePending: 'fallback' });
  expect(await materialsSeen('eager', { ...UNLIT, whilePending: 'fallback', blend: 'additive' })).toBe(2);
});

test("draws broken GLSL with the fallback, and names the material and the line in the user's source", async () => {
  const { game, screenshot, errors } = await mountTiles();
  const broken = {
    typo: { surface: 'float a = 1.0;\n\nsurface.colour = vec3(a);' },
    sway: { ...UNLIT, vertex: '// Up.\nvertex.offset.y = 1;' },
    caller: { ...UNLIT, uses: ['float f() {\n  return missing;\n}'], surface: 'surface.color *= f();' },
    unclosed: { ...UNLIT, surface: 'if (time > 0.0) {\n  discard;' },
  };
  for (const [index, [name, options]] of Object.entries(broken).entries()) {
    await game.define(name, options);
    await game.add(name, name, { at: [index - 1.5, 1, 0] });
  }
  await game.add('second typo', 'typo', { at: [-1.5, -1, 0] });
  await game.define('sound', { ...UNLIT, color: '#00ff00', factories: ['mesh', 'broken'] });
  await game.add('sound', 'sound', { at: [-0.5, -1, 0] });
  await game.add('refused', 'sound', { at: [0.5, -1, 0], factory: 'fetched' });
  await game.add('faulty factory', 'sound', { at: [1.5, -1, 0], factory: 'broken' });
  const picture = await screenshot();
  for (const x of [-1.5, -0.5, 0.5, 1.5]) expect(at(picture, x, 1)).toEqual(MAGENTA);
  expect([-1.5, -0.5, 0.5].map((x) => at(picture, x, -1))).toEqual([MAGENTA, [0, 255, 0], MAGENTA]);
  expect(isLit(at(picture, 1.5, -1))).toBe(false);
  expect(errors.every(({ code }) => code === 'SHADER_FAILED')).toBe(true);
  expect(
    errors
      .splice(0)
      .map(({ detail }) => detail)
      .sort(),
  ).toEqual([
    expect.stringMatching(/^material "caller" did not compile at line 2 of shader function f: 'missing'/),
    'material "sound" cannot be drawn by the "sprite" factory.',
    expect.stringMatching(/^material "sound" did not compile at line 2 of the vertex code of factory "broken"/),
    expect.stringMatching(/^material "sway" did not compile at line 2 of its vertex hook/),
    expect.stringMatching(/^material "typo" did not compile at line 3 of its surface hook.*\n {2}surface.colour = /),
    expect.stringMatching(/^material "unclosed" did not compile after line 2 of its surface hook/),
  ]);
  await expect.poll(() => game.stateOf('typo')).toBe('failed');

  await game.swap('typo', 'sound');
  expect(at(await screenshot(), -1.5, 1)).toEqual([0, 255, 0]);
});

test('warms materials that no object has yet, for the kinds of object that they allow', async () => {
  const { game, links } = await mountTiles();
  await game.define('first', UNLIT);
  await game.add('mesh', 'first');
  await game.add('sprite', 'first', { factory: 'fetched' });
  await game.define('anywhere', { ...UNLIT, blend: 'additive' });
  await game.define('meshes only', { ...UNLIT, twoSided: true, factories: ['mesh'] });
  const before = await links();
  const result = await game.precache(['anywhere', 'meshes only']);
  expect(result).toMatchObject({ done: 3, total: 3, failed: 0 });
  expect(result.steps).toEqual([...new Set(result.steps)].sort());
  expect(result.steps.at(-1)).toBe(3);
  await game.swap('mesh', 'meshes only');
  await game.swap('sprite', 'anywhere');
  expect((await links()) - before).toBe(3);
});

test('records a variant that a change of the scene forces, and leaves unlit materials out of it', async () => {
  const first = await mountTiles();
  const addBoth = async ({ game }) => {
    await game.define('lit', {});
    await game.define('unlit', UNLIT);
    await game.add('lit', 'lit', { at: [-1, 0, 0] });
    await game.add('unlit', 'unlit', { at: [1, 0, 0] });
  };
  await addBoth(first);
  const before = await first.links();
  await first.app.step();
  await first.game.ask('addLight');
  await first.game.add('second unlit', 'unlit');
  expect((await first.links()) - before).toBe(1);
  const causes = (await first.game.report()).materials.map(({ variants }) => variants.map((one) => one.lateCause));
  expect(causes).toEqual([[undefined, 'the scene changed: pointLights 0 to 1'], [undefined]]);

  const second = await mountTiles();
  await second.game.precache(await first.game.exportList());
  const afterLoading = await second.links();
  await addBoth(second);
  await second.game.ask('addLight');
  expect(await second.links()).toBe(afterLoading);
});

test('compiles, and ends fences, while the browser gives no frames', async () => {
  const { app, game } = await mountTiles();
  await game.ask('stopFrames');
  await game.define('red', { ...UNLIT, color: 'red' });
  await game.add('red');
  await app.fence();
  expect((await game.report()).materials).toMatchObject([{ name: 'red', compiled: 1, used: 0 }]);
});

test('remembers only the last of very many material names', async () => {
  const { game } = await mountTiles();
  await game.define('enemy', UNLIT);
  const instances = Array.from({ length: 1100 }, (_, index) => ({ name: `enemy ${index}` }));
  await game.addGrid('enemy', instances, 40, { at: [99, 0, 0] });
  const names = (await game.report()).materials.map(({ name }) => name);
  expect([names.length, names.at(-1)]).toEqual([1024, 'enemy 1099']);
});
