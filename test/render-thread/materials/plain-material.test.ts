import { defineMaterial } from 'twinloop/game';
import { expect, test } from 'vitest';
import { MaterialProxy } from '../../../src/render-thread/materials/material-proxy.js';
import { builtInsOf } from '../../../src/shared/materials/built-ins.js';
import { BLENDS } from '../../../src/shared/materials/shader-map.js';

const plainMaterials = BLENDS.flatMap((blend) =>
  [true, false].map((on) => ({
    shading: on ? 'standard' : 'unlit',
    blend,
    twoSided: on,
    fog: !on,
    toneMapped: on,
    depthTest: on,
  })),
);

const context = { service: () => ({ cache: { loadSupport() {} } }) };

test.each(plainMaterials)('a plain $shading $blend material has the shaders and values of a defined one', (plain) => {
  const defined = defineMaterial(plain);
  const { code, values } = new MaterialProxy(context, { plain }).state;
  expect(code.id).toBe(defined.shaderMapId());
  const expected = code.layout.builtIn.flatMap((name) => [defined.get(name), 0, 0, 0].flat().slice(0, 4));
  expect([...code.layout.builtIn].sort()).toEqual(builtInsOf(code.map).sort());
  expect(values).toEqual(Float32Array.from(expected));
});
