import { createWorld, defineMaterial, defineShaderFunction } from 'twinloop/game';
import { expect, test } from 'vitest';
import { GltfBuilder, PNG, toBase64 } from '../assets/gltf-builder.js';
import { expectRefusal } from '../skeletal/support.js';

test("a file's material with hooks is the one that would have been built by hand, and itself stays as it was", async () => {
  const builder = new GltfBuilder().textured(`data:image/png;base64,${toBase64(PNG)}`);
  const extensions = { KHR_materials_clearcoat: { clearcoatFactor: 0.5 } };
  Object.assign(builder.json.materials[0], { name: 'bark', alphaMode: 'MASK', doubleSided: true, extensions });
  const [bark] = (await createWorld().loadModel(builder.glb())).materials;
  const before = bark.shaderMapId();
  const hooks = { parameters: { flash: 0.2 }, surface: 'surface.emissive += flash;', roughness: 0.3 };
  const extended = bark.extend(hooks);
  const byHand = defineMaterial({ ...hooks, map: bark.get('map'), blend: 'masked', twoSided: true, clearcoat: 0.5 });
  expect([extended.name, extended.shaderMapId()]).toEqual(['bark', byHand.shaderMapId()]);
  expect(['map', 'metalness', 'roughness'].map((name) => extended.get(name))).toEqual([bark.get('map'), 1, 0.3]);
  expect(extended.dynamic().set('flash', 1).get('flash')).toBe(1);
  expect([bark.shaderMapId(), bark.extend().shaderMapId(), bark.get('roughness')]).toEqual([before, before, 1]);
  expectRefusal(() => bark.get('flash'), /no parameter "flash"/);
});

test('keeps the hooks, functions, switches, quality and factories that were there', () => {
  const base = defineMaterial({
    parameters: { gain: 1 },
    switches: { wet: false },
    quality: { low: { wet: false } },
    factories: ['mesh'],
    userData: { step: 'mud' },
    uses: [defineShaderFunction('float twice(float x) { return 2.0 * x; }')],
    surface: '#if wet\nsurface.roughness *= twice(gain);\n#endif',
  }).instance({ switches: { wet: true } });
  const extended = base.extend({
    parameters: { gain: 3, frost: 'white' },
    switches: { icy: true },
    quality: { low: { icy: false } },
    surface: '#if icy\nsurface.color = frost;\n#endif',
  });
  const [high, low] = ['high', 'low'].map((quality) => extended.resolve(quality).map);
  expect(high.surface).toMatch(/twice\(gain\).*frost/s);
  expect([high.functions.length, high.parameters.flat()]).toEqual([1, ['frost', 'vec3', 'gain', 'float']]);
  expect([high, low].map(({ defines }) => Object.fromEntries(defines))).toEqual([
    { icy: 1, wet: 1 },
    { icy: 0, wet: 0 },
  ]);
  expect([extended.get('gain'), base.get('gain'), extended.userData]).toEqual([3, 1, { step: 'mud' }]);
  expect(extended.source.traits.factories).toEqual(['mesh']);

  expectRefusal(() => base.extend({ surfase: '' }), /extend\(\) has no option "surfase"/);
  expectRefusal(() => base.extend({ parameters: { gain: 'red' } }), /float gain/);
  expectRefusal(() => base.extend({ parameters: { wet: 1 } }), /two things called "wet"/);
  expectRefusal(() => base.extend({ parameters: { roughness: 1 } }), /built into/);
});
