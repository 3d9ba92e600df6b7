import { AmbientLight, DirectionalLight, Group, OrthographicCamera, Scene, WebGLRenderer } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { expect, inject, onTestFinished, test } from 'vitest';
import { REAL_FILES } from '../../game-thread/assets/oracle.js';
import { createOddCharacter } from '../../game-thread/skeletal/odd-character.js';
import { poseWithThree } from '../../game-thread/skeletal/support.js';
import { mountForTest, Picture } from '../../support/browser.js';
import { CELL_PIXELS, COLUMNS, LIGHT, placeInCell } from './contact-sheet.js';

const models = inject('models');
const [width, height] = [COLUMNS * CELL_PIXELS, 2 * CELL_PIXELS];

/** Draws a contact sheet with plain three.js. */
function createOracle() {
  const renderer = new WebGLRenderer({ canvas: new OffscreenCanvas(width, height) });
  renderer.autoClear = false;
  const camera = new OrthographicCamera(-COLUMNS / 2, COLUMNS / 2, 1, -1, 0.1, 2000);
  camera.position.z = 5;
  const sun = new DirectionalLight('white', LIGHT.intensity);
  sun.position.fromArray(LIGHT.position);
  const holder = new Group();
  const scene = new Scene().add(sun, new AmbientLight('white', LIGHT.ambient), holder);
  const libraries = '/node_modules/three/examples/jsm/libs';
  const draco = new DRACOLoader().setDecoderPath(`${libraries}/draco/gltf/`);
  const ktx2 = new KTX2Loader().setTranscoderPath(`${libraries}/basis/`).detectSupport(renderer);
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(draco).setKTX2Loader(ktx2);
  onTestFinished(() => [renderer, draco, ktx2].map((resource) => resource.dispose()));

  return async (source, { moments, sphere }) => {
    const gltf = await (typeof source === 'string' ? loader.loadAsync(source) : loader.parseAsync(source.buffer, ''));
    gltf.scene.traverse((object) => Object.assign(object, { frustumCulled: false }));
    holder.clear().add(gltf.scene);
    renderer.clear();
    for (const [column, { clip, time }] of moments.entries()) {
      const restore = poseWithThree(gltf, clip, time);
      for (const row of [0, 1]) {
        const { position, rotation, scale } = placeInCell(sphere, column, row);
        holder.position.copy(position);
        holder.quaternion.copy(rotation);
        holder.scale.setScalar(scale);
        renderer.render(scene, camera);
      }
      restore();
    }
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(renderer.domElement, 0, 0);
    return new Picture(context.getImageData(0, 0, width, height));
  };
}

async function expectSameAsThree(sources) {
  const game = () => new Worker(new URL('./contact-sheet.game.ts', import.meta.url), { type: 'module' });
  const lights = { directional: 1, point: 0, spot: 0 };
  const { app, picture, errors } = await mountForTest({ game, width, height, lights, shadows: false });
  const drawWithThree = createOracle();
  for (const [name, source] of sources) {
    const sheet = await app.game.show(source);
    do await app.step();
    while (await app.game.baking());
    await app.fence();
    const [ours, theirs] = [await picture(), await drawWithThree(source, sheet)];
    for (const [row, kind] of ['a SkeletalMesh', 'a crowd'].entries()) {
      const rowOf = ({ data }) =>
        new Picture({
          width,
          height: CELL_PIXELS,
          data: data.subarray((row * data.length) / 2, ((row + 1) * data.length) / 2),
        });
      const { count } = rowOf(theirs).find();
      expect.soft(count, name).toBeGreaterThan(150);
      expect.soft(rowOf(ours).differences(rowOf(theirs), 16) / count, `${name} as ${kind}`).toBeLessThan(0.03);
    }
  }
  return errors.splice(0);
}

test('an odd character looks as it does in three.js', async () => {
  expect(await expectSameAsThree([['the odd character', await createOddCharacter()]])).toEqual([]);
});

test.skipIf(!models)('every real file looks as it does in three.js', { timeout: 300_000 }, async () => {
  const errors = await expectSameAsThree(REAL_FILES.map((file) => [file, `${location.origin}/@fs${models}/${file}`]));
  expect(errors.map(({ message }) => message)).toEqual([expect.stringContaining('l.jpg')]);
});
