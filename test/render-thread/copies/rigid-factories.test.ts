import { expect, test } from 'vitest';
import { currentFactory } from '../../../src/render-thread/built-in-factories.js';
import { INSTANCE_FACTORIES } from '../../../src/render-thread/meshes/instance-factory.js';
import { MESH_FACTORIES } from '../../../src/render-thread/meshes/mesh-factory.js';

const poserOf = (partCounts, farOrigin) => ({
  groups: partCounts.map((partCount) => ({ partCount })),
  model: { farOrigin },
});
const fetchesParts = (factories, ...model) => factories.forModel(poserOf(...model)).vertex.includes('placements');

test('fetches the matrices of parts only for a model that repeats one, or whose far origin the shader must move', () => {
  const far = [1e6, 0, 0, 0];
  const models = [[[1, 1]], [[1, 2]], [[1], far]];
  expect(models.map((model) => fetchesParts(INSTANCE_FACTORIES, ...model))).toEqual([false, true, true]);
  expect(models.map((model) => fetchesParts(MESH_FACTORIES, ...model))).toEqual([false, true, false]);
});

test("warms only itself from a list that holds one of today's factories", async () => {
  for (const factories of [INSTANCE_FACTORIES, MESH_FACTORIES]) {
    for (const partCount of [1, 2]) {
      const factory = factories.forModel(poserOf([partCount]));
      expect(await currentFactory({ factory: { ...factory } })).toEqual([factory]);
    }
  }
});
