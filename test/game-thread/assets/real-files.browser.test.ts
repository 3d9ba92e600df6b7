import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { createWorld } from 'twinloop/game';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { drawablesOf, expectSameAsThree, REAL_FILES, threeLoader } from './oracle.js';

const models = inject('models');

describe.skipIf(!models)('a real file', () => {
  const world = createWorld();
  const draco = new DRACOLoader().setDecoderPath('/node_modules/three/examples/jsm/libs/draco/gltf/');
  afterAll(() => draco.dispose());

  test.each(REAL_FILES)("%s has what three's loader finds in it", async (file) => {
    const url = `/@fs${models}/${file}`;
    const [model, gltf] = await Promise.all([world.loadModel(url), threeLoader().setDRACOLoader(draco).loadAsync(url)]);
    expectSameAsThree(model, gltf);
    for (const [at, { object }] of drawablesOf(gltf.scene).entries()) {
      const { twoSided, blend } = model.materials[model.lods[0].parts[at].material];
      expect([twoSided, blend === 'transparent']).toEqual([object.material.side === 2, object.material.transparent]);
    }
    const problems = world.problems.splice(0).map(({ message }) => message);
    expect(problems).toEqual(
      file.startsWith('Interpolation') ? [expect.stringMatching(/^ASSET_MISSING_PART.*\/l\.jpg/)] : [],
    );
  });
});
