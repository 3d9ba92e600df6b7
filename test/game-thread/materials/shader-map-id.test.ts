import fc from 'fast-check';
import { defineMaterial, defineParameterCollection, defineShaderFunction, Texture } from 'twinloop/game';
import { describe, expect, test } from 'vitest';

const pixel = (view = {}) => new Texture({ pixels: new Uint8Array(4), width: 1, height: 1, ...view });
const idOf = (options, quality?) => defineMaterial(options).shaderMapId(quality);
const shade = (body = 'return wind.strength;', parameters = { strength: 1 }) =>
  defineShaderFunction(`float shade() { ${body} }`, { uses: [defineParameterCollection('wind', parameters)] });

const RICH = {
  color: 'red',
  parameters: { speed: 1, tint: '#00ff00', noise: pixel() },
  switches: { glow: false, sway: true },
  uses: [shade()],
  vertex: '#if sway && QUALITY > QUALITY_LOW\nvertex.offset.x = speed;\n#endif',
  surface: '#if glow\nsurface.emissive = tint * shade() * texture(noise, surface.uv).r;\n#endif',
};

describe('a shader map id', () => {
  test('is the same in every run', () => {
    expect([idOf({}), idOf(RICH)]).toEqual(['10d3092f167cf5fa', 'c4b1d5cef072dc87']);
  });

  test('does not depend on the order of keys, or on line endings', () => {
    const shuffled = (record) =>
      fc.shuffledSubarray(Object.entries(record), { minLength: Object.keys(record).length }).map(Object.fromEntries);
    fc.assert(
      fc.property(shuffled(RICH), shuffled(RICH.parameters), shuffled(RICH.switches), (all, parameters, switches) => {
        expect(idOf({ ...all, parameters, switches })).toBe(idOf(RICH));
      }),
      { seed: 4, numRuns: 50 },
    );
    expect(idOf({ ...RICH, vertex: RICH.vertex.replaceAll('\n', '\r\n') })).toBe(idOf(RICH));
  });

  test('changes with each thing that the code depends on', () => {
    const changes = [
      {},
      { vertex: `${RICH.vertex}\nvertex.offset.y = 1.0;` },
      { surface: `${RICH.surface}\nsurface.opacity = 1.0;` },
      { uses: [shade('return wind.strength * 2.0;')] },
      { uses: [shade(undefined, { strength: 1, gust: 0 })] },
      { parameters: { ...RICH.parameters, speed: [1, 1] } },
      { map: pixel() },
      { map: pixel({ uvSet: 1 }) },
      { normalMap: pixel() },
      { switches: { glow: true, sway: true } },
      { clearcoat: 0.5 },
      { alphaTest: 0.5 },
      { blend: 'transparent' },
      { blend: 'additive' },
      { twoSided: true },
      { shading: 'physical' },
      { shading: 'unlit' },
    ];
    const ids = [...changes.map((change) => idOf({ ...RICH, ...change })), idOf(RICH, 'low'), idOf(RICH, 'medium')];
    expect(new Set(ids).size).toBe(ids.length);
  });

  test("follows an instance's switches and base properties, as if they had been defined so", () => {
    const overrides = { switches: { glow: true, sway: true }, blend: 'masked', twoSided: true, shading: 'unlit' };
    expect(defineMaterial(RICH).instance(overrides).shaderMapId()).toBe(idOf({ ...RICH, ...overrides }));
  });

  test('leaves out names and values', () => {
    const values = {
      name: 'other',
      color: 'blue',
      roughness: 0.1,
      depthTest: false,
      uses: [shade(undefined, { strength: 9 })],
    };
    const parameters = { speed: 5, tint: 'white', noise: pixel({ wrapS: 'clamp' }) };
    expect(idOf({ ...RICH, ...values, parameters })).toBe(idOf(RICH));
    expect(idOf({ clearcoat: 0.1, map: pixel() })).toBe(idOf({ clearcoat: 1, map: pixel({ repeat: [2, 2] }) }));
  });

  test('leaves out what cannot matter', () => {
    const unlit = { shading: 'unlit' };
    expect(idOf({ ...unlit, clearcoat: 1, ior: 2, normalMap: pixel() })).toBe(idOf(unlit));
    expect(idOf({ clearcoatMap: pixel() })).toBe(idOf({}));
    expect(idOf({ alphaTest: 0.3 })).toBe(idOf({ blend: 'masked' }));
    expect(idOf({ switches: { unread: true }, parameters: { spare: 1 }, uses: [shade()] }, 'low')).toBe(idOf({}));
    const commented = { surface: '// glow' };
    expect(idOf({ ...commented, switches: { glow: true } })).toBe(idOf({ ...commented, switches: { glow: false } }));
  });

  test('changes, when a shared function does, for exactly the materials that use it', () => {
    const build = (body) => {
      const inner = defineShaderFunction(`float inner() { ${body} }`);
      const outer = defineShaderFunction('float outer() { return inner(); }', { uses: [inner] });
      const other = defineShaderFunction('float other() { return 1.0; }');
      return ['inner', 'outer', 'other'].map((name) =>
        idOf({ uses: [inner, outer, other], surface: `surface.color *= ${name}();` }),
      );
    };
    const [before, after] = [build('return 0.1;'), build('return 0.2;')];
    expect(before.map((id, index) => id !== after[index])).toEqual([true, true, false]);
  });

  test('takes the switches that a quality level forces', () => {
    const coated = { clearcoat: 1, quality: { low: { clearcoat: false } } };
    expect(idOf(coated, 'low')).toBe(idOf({}));
    expect(idOf(coated, 'medium')).toBe(idOf({ clearcoat: 1 }));
  });
});
