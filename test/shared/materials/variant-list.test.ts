import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PLAIN_MAP } from '../../../src/shared/materials/shader-map.js';
import { readVariantList, writeVariantList } from '../../../src/shared/materials/variant-list.js';

const recipe = (surface, pass = 'color') => ({
  material: 'écorce',
  map: { ...PLAIN_MAP, surface, parameters: [['speed', 'float']] },
  factory: {
    name: 'mesh',
    vertex: 'void fetchVertex(inout Vertex v) {}',
    fragment: '',
    normals: false,
    projects: false,
  },
  pass,
  geometry: {
    flags: ['position'],
    attributes: [{ name: 'position', size: 3, type: 5126, normalized: false, integer: false }],
  },
  scene: { pointLights: 4, environment: 256, fog: 1 },
});
const RECIPES = [recipe('a;\nb;'), recipe('a;\nb;', 'depth'), recipe('c;')];
const LIST = writeVariantList(RECIPES);

test('writes each map and factory once, and reads the same variants back', () => {
  expect([LIST.version, LIST.maps.length, LIST.factories.length, LIST.variants.length]).toEqual([1, 2, 1, 3]);
  expect(readVariantList(LIST)).toEqual({ recipes: RECIPES });
});

test('reads its text as Windows editors save it', () => {
  const text = `\uFEFF${JSON.stringify(LIST, null, '\t').replaceAll('\n', '\r\n')}\r\n`;
  expect(readVariantList(text)).toEqual({ recipes: RECIPES });
});

test.each([null, 7, {}, '', '<!doctype html>', JSON.stringify(LIST).slice(0, -9), new Response()])(
  'refuses what is no list (%#)',
  (input) => expect(() => readVariantList(input)).toThrow(/INVALID_ARGUMENT: a variant list must be/),
);

test('skips another version, and variants that would exhaust a GPU, and says why', () => {
  expect(readVariantList({ ...LIST, version: 2 })).toEqual({
    recipes: [],
    problem: expect.stringContaining('version 2'),
  });
  const greedy = { ...LIST.variants[0], scene: { pointLights: 1e9 } };
  expect(readVariantList({ ...LIST, variants: [LIST.variants[0], greedy] })).toEqual({
    recipes: [RECIPES[0]],
    problem: expect.stringContaining('index 1'),
  });
  const coatedUnlit = { ...LIST.maps[0], features: ['clearcoat'] };
  expect(readVariantList({ ...LIST, maps: [coatedUnlit, LIST.maps[1]] }).recipes).toEqual([RECIPES[2]]);
  expect(() => readVariantList({ ...LIST, variants: Array(4097) })).toThrow('LIMIT_REACHED');
});

test('never lets damage to one map touch the variants of another', () => {
  const damage = fc.record({ field: fc.constantFrom(...Object.keys(PLAIN_MAP)), value: fc.jsonValue() });
  fc.assert(
    fc.property(damage, ({ field, value }) => {
      const { recipes, problem } = readVariantList({
        ...LIST,
        maps: [{ ...LIST.maps[0], [field]: value }, LIST.maps[1]],
      });
      expect(recipes.at(-1)).toEqual(RECIPES[2]);
      expect(recipes).toHaveLength(problem ? 1 : 3);
    }),
    { seed: 4 },
  );
});
