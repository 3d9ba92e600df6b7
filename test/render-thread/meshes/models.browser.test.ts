import { Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { StaticMesh } from 'twinloop/game';
import { expect, inject, onTestFinished, test } from 'vitest';
import { copyPose, TwinScene } from './twin-scene.js';

const FILES = [
  'AnimatedMorphCube.glb',
  'BoxAnimated.glb',
  'BoxMeshopt.glb',
  'BoxVertexColors.glb',
  'CarbonSphereDraco.glb',
  'CesiumBalloonKTX2.glb',
  'CesiumMan.gltf',
  'Fox.glb',
  'InterpolationTest/interpolation_test.gltf',
  'KenneyPlatformer/character.glb',
  'PortalInterleaved.glb',
  'RiggedSimple.gltf',
  'RobotExpressive.glb',
  'SimpleInstancing.glb',
  'SimpleSkinLOD.gltf',
  'TerrainLowPoly.glb',
];

async function loadPlain(url, renderer) {
  const draco = new DRACOLoader();
  const ktx2 = new KTX2Loader().detectSupport(renderer);
  onTestFinished(() => [draco.dispose(), ktx2.dispose()]);
  const loader = new GLTFLoader().setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
  return (await loader.loadAsync(url)).scene;
}

test.skipIf(!inject('models')).for(FILES)('%s looks as GLTFLoader draws it', async (file) => {
  const twin = new TwinScene();
  const url = new URL(`/@fs${inject('models')}/${file}`, location.href).href;
  const [model, plain] = await Promise.all([twin.world.loadModel(url), loadPlain(url, twin.renderer)]);
  const mesh = twin.world.add(new StaticMesh(model, { castShadow: false }));
  mesh.scale.setScalar(2 / model.sphere.radius);
  mesh.rotation.set(0.4, 0.6, 0);
  mesh.position.copy(mesh.localToWorld(new Vector3().copy(model.sphere.center)).negate());
  twin.plain.add(copyPose(mesh, plain));
  await twin.expectSame(await twin.settle());
  const missing = file.startsWith('InterpolationTest') ? ['ASSET_MISSING_PART'] : [];
  expect(twin.problems.splice(0).map(({ code }) => code)).toEqual(missing);
});
