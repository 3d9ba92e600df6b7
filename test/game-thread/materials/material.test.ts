import { createWorld, defineMaterial, defineParameterCollection, defineShaderFunction, Texture } from 'twinloop/game';
import { checkMaterial } from 'twinloop/game/extend';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Tile } from '../../render-thread/materials/tile.js';

const image = (side = 1, view = {}) =>
  new Texture({ pixels: new Uint8Array(side * side * 4), width: side, height: side, ...view });
const bark = () =>
  defineMaterial({ name: 'bark', parameters: { speed: 1, lean: [0, 1], tint: 'red' }, switches: { glow: false } });

test('lays an instance over its parent, and changes neither through a dynamic one', () => {
  const parent = bark().instance({ roughness: 0.5, map: image(), parameters: { speed: 2 } });
  const dynamic = parent.dynamic({ blend: 'transparent', map: null });
  dynamic.set('lean', { x: 3, y: 4 }).set('tint', '#ffffff').set('roughness', 0.25);
  const read = (material) => ['speed', 'lean', 'tint', 'roughness', 'depthWrite'].map((name) => material.get(name));
  expect(read(dynamic)).toEqual([2, [3, 4], [1, 1, 1], 0.25, false]);
  expect(read(parent)).toEqual([2, [0, 1], [1, 0, 0], 0.5, true]);
  expect([parent.get('map'), dynamic.get('map')]).toEqual([expect.any(Texture), undefined]);
});

test('gives values that a later set leaves alone, so that they can be put back', () => {
  for (const owner of [bark().dynamic(), defineParameterCollection('season', { tint: 'red' })]) {
    const before = owner.get('tint');
    owner.set('tint', 'white').set('tint', before);
    expect(owner.get('tint')).toEqual([1, 0, 0]);
  }
});

test.each([
  [() => bark().dynamic().set('sped', 1), /material "bark" has no parameter "sped". It has .*tint.*speed/],
  [() => bark().instance({ parameters: { sped: 1 } }), /no parameter "sped". It has .*speed/],
  [() => bark().instance({ switches: { glo: true } }), /no switch "glo". It has glow.*clearcoat/],
  [() => bark().instance({ switches: { glow: 1 } }), /switch "glow" must be one of true, false/],
  [() => bark().instance({ surface: '' }), /no option "surface"/],
  [() => bark().dynamic().set('speed', 'fast'), /the float speed must be a finite number/],
  [() => bark().dynamic().set('lean', [1, 2, 3]), /the vec2 lean must be 2 finite numbers/],
  [() => bark().dynamic().set('tint', '#ff000080'), /a colour with no alpha/],
  [() => bark().instance({ map: 'bark.png' }), /map must be a Texture/],
  [() => defineMaterial({ colour: 'red' }), /no option "colour". Its options are .*color/],
  [() => defineMaterial({ blend: 'add' }), /blend must be one of "opaque"/],
  [() => defineMaterial({ parameters: { glow: true } }), /a boolean is a switch/],
  [() => defineMaterial({ parameters: { roughness: 1 } }), /"roughness" is built into/],
  [() => defineMaterial({ parameters: { 'my speed': 1 } }), /GLSL identifier/],
  [() => defineMaterial({ parameters: { glow: 1 }, switches: { glow: true } }), /two things called "glow"/],
  [() => defineMaterial({ switches: { glow: false }, surface: '#ifdef glow\n#endif' }), /Use #if/],
  [() => defineMaterial({ quality: { ultra: {} } }), /one of "low", "medium", "high"/],
  [() => defineMaterial({ uses: ['float f() { return 1.0; }'] }), /shader functions and parameter collections/],
  [() => defineShaderFunction('return 1.0;'), /GLSL that defines a function/],
  [() => defineParameterCollection('wind', { strength: 1 }).set('power', 1), /no parameter "power". It has strength/],
  [() => defineParameterCollection('wind', { noise: image() }), /numbers, colours and vectors/],
  [() => checkMaterial('material', defineMaterial({ factories: ['mesh'] }), 'sprite'), /Add "sprite"/],
  [() => new Texture({}), /bytes, pixels and external/],
  [() => new Texture({ pixels: new Uint8Array(3), width: 1, height: 1 }), /length of pixels must be 4/],
  [() => image().with({ wrap: 'clamp' }), /no option "wrap"/],
])('refuses bad input by name (%#)', (act, message) => {
  expect(act).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringMatching(message) }));
});

test('refuses a dynamic change that would compile, names the remedy, and changes nothing', () => {
  const map = image();
  const dynamic = bark().dynamic({ map });
  const id = dynamic.shaderMapId();
  expect(() => dynamic.set('clearcoat', 1)).toThrow('switches: { clearcoat: true }');
  expect(() => dynamic.set('alphaTest', 0.5)).toThrow('switches: { alphaTest: true }');
  expect(() => dynamic.set('ior', 2)).toThrow(`shading: 'physical'`);
  expect(() => dynamic.set('normalMap', image())).toThrow('a first normalMap');
  expect(() => dynamic.set('map', image(1, { uvSet: 1 }))).toThrow('that uvSet');
  expect(() => dynamic.set('lean', [5, Number.NaN])).toThrow('lean');
  expect([dynamic.shaderMapId(), dynamic.get('map'), dynamic.get('lean')]).toEqual([id, map, [0, 1]]);

  const coated = bark().dynamic({ clearcoat: 1 });
  const coatedId = coated.shaderMapId();
  expect(coated.set('clearcoat', 0).shaderMapId()).toBe(coatedId);
});

test('keeps an image in the heap once, for as long as any material shows it', () => {
  const world = createWorld();
  world.remove(world.add(new Tile(bark())));
  world.step(2);
  const { heapUsedBytes, components } = world.stats();
  const grown = () => {
    world.step(2);
    return Math.round((world.stats().heapUsedBytes - heapUsedBytes) / 2 ** 20);
  };
  const megabyte = image(512);
  const dynamic = bark().dynamic({ map: megabyte });
  const tiles = [dynamic, bark().instance({ map: megabyte.with({ repeat: [2, 2] }) })].map((material) =>
    world.add(new Tile(material)),
  );
  expect(grown()).toBe(1);
  dynamic.set('map', image(512));
  expect(grown()).toBe(2);
  world.remove(tiles[1]);
  expect(grown()).toBe(1);
  world.remove(tiles[0]);
  world.step(2);
  expect(world.stats()).toMatchObject({ heapUsedBytes, components });
});

test('keeps the old texture when the new one does not fit the heap', () => {
  const world = createWorld({ heapLimit: 8 });
  const map = image();
  const dynamic = bark().dynamic({ map });
  world.add(new Tile(dynamic));
  expect(() => dynamic.set('map', image(2048))).toThrow(expect.objectContaining({ code: 'HEAP_FULL' }));
  expect(dynamic.get('map')).toBe(map);
  world.step();
});

test('changes no world when one of them has no room for a texture or a quality level', () => {
  const [roomy, small] = [createWorld(), createWorld({ heapLimit: 8 })];
  const dynamic = bark().dynamic({ map: image() });
  for (const world of [roomy, small]) world.add(new Tile(dynamic));
  const megabytes = () => {
    roomy.step(2);
    return Math.round(roomy.stats().heapUsedBytes / 2 ** 20);
  };
  const before = megabytes();
  expect(() => dynamic.set('map', image(2048))).toThrow('HEAP_FULL');
  expect(megabytes()).toBe(before);

  small.shaders.quality = 'low';
  small.add(new Tile(defineMaterial({ sheen: 1, sheenColorMap: image(2048), quality: { low: { sheen: false } } })));
  expect(() => Object.assign(small.shaders, { quality: 'high' })).toThrow('HEAP_FULL');
  expect(small.shaders.quality).toBe('low');
});

test('forgets the oldest of very many switch combinations, and gives them the same id again', () => {
  const names = Array.from({ length: 11 }, (_, bit) => `bit${bit}`);
  const switchesOf = (bits) => Object.fromEntries(names.map((name, bit) => [name, Boolean(bits & (1 << bit))]));
  const parent = defineMaterial({ switches: switchesOf(0), surface: names.map((name) => `${name};`).join('') });
  const first = parent.resolve('high');
  expect(parent.resolve('high')).toBe(first);
  for (let bits = 1; bits < 2048; bits++) parent.instance({ switches: switchesOf(bits) }).shaderMapId();
  expect(parent.resolve('high')).not.toBe(first);
  expect(parent.shaderMapId()).toBe(first.id);
});

test('ends a precache with its progress so far when the renderer has been silent for a minute', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { shaders } = createWorld();
  vi.spyOn(shaders.link, 'renderSettings', 'get').mockReturnValue({});
  const ended = vi.fn();
  shaders.precache([bark()]).then(ended);
  await vi.dynamicImportSettled();
  const progress = { done: 1, failed: 0, total: 2 };
  await vi.advanceTimersByTimeAsync(50_000);
  shaders.onReply({ request: 0, progress });
  await vi.advanceTimersByTimeAsync(50_000);
  expect(ended).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(ended).toHaveBeenCalledWith(progress);
});

test('answers about shaders in a world with no renderer, and still checks what it is given', async () => {
  const { shaders } = createWorld();
  expect(await shaders.precache([bark()])).toEqual({ done: 0, failed: 0, total: 0 });
  expect(await shaders.precache(await shaders.exportList())).toMatchObject({ total: 0 });
  expect(await shaders.report()).toMatchObject({ materials: [] });
  expect(shaders.stateOf(bark())).toBe('unused');
  await expect(shaders.precache(['bark'])).rejects.toThrow('a material from defineMaterial()');
  expect(() => Object.assign(shaders, { quality: 'ultra' })).toThrow('quality must be one of');
});
