import { Document, Primitive, WebIO } from '@gltf-transform/core';
import { TorusKnotGeometry, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { StaticMesh } from 'twinloop/game';
import { expect, inject, onTestFinished, test } from 'vitest';
import { REAL_FILES } from '../../game-thread/assets/oracle.js';
import { copyPose, TwinScene } from './twin-scene.js';

async function loadPlain(url, renderer) {
  const draco = new DRACOLoader();
  const ktx2 = new KTX2Loader().detectSupport(renderer);
  onTestFinished(() => [draco.dispose(), ktx2.dispose()]);
  const loader = new GLTFLoader().setDRACOLoader(draco).setKTX2Loader(ktx2).setMeshoptDecoder(MeshoptDecoder);
  return (await loader.loadAsync(url)).scene;
}

async function expectSameAsLoader(twin, url) {
  const [model, plain] = await Promise.all([twin.world.loadModel(url), loadPlain(url, twin.renderer)]);
  const mesh = twin.world.add(new StaticMesh(model, { castShadow: false }));
  mesh.scale.setScalar(2 / model.sphere.radius);
  mesh.rotation.set(0.4, 0.6, 0);
  mesh.position.copy(mesh.localToWorld(new Vector3().copy(model.sphere.center)).negate());
  twin.plain.add(copyPose(mesh, plain));
  await twin.expectSame(await twin.settle());
}

test.skipIf(!inject('models')).for(REAL_FILES)('%s looks as GLTFLoader draws it', async (file) => {
  const twin = new TwinScene();
  await expectSameAsLoader(twin, new URL(`/@fs${inject('models')}/${file}`, location.href).href);
  const missing = file.startsWith('InterpolationTest') ? ['ASSET_MISSING_PART'] : [];
  expect(twin.problems.splice(0).map(({ code }) => code)).toEqual(missing);
});

test('draws mirrored and sheared nodes, a morph and a skin at rest, and lines, as GLTFLoader does', async () => {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const { attributes, index } = new TorusKnotGeometry(0.4, 0.15, 24, 6);
  const perVertex = (Type, values) =>
    Type.from({ length: attributes.position.count * values.length }, (_, at) => values[at % values.length]);
  const material = document.createMaterial().setMetallicFactor(0).setBaseColorFactor([1, 0.5, 0.2, 1]);
  const primitive = () =>
    document
      .createPrimitive()
      .setMaterial(material)
      .setIndices(accessor('SCALAR', index.array))
      .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
      .setAttribute('NORMAL', accessor('VEC3', attributes.normal.array));
  const meshOf = (part) => document.createMesh().addPrimitive(part);
  const scene = document.createScene();
  const place = (x, y) => {
    const node = document.createNode().setTranslation([x, y, 0]);
    scene.addChild(node);
    return node;
  };
  const rigid = meshOf(primitive());
  const turned = [0.6, 0, 0, 0.8];
  place(-1.5, 1).setMesh(rigid).setScale([-1, 1, 1]);
  place(0, 1).setScale([1, 0.5, 2]).addChild(document.createNode().setMesh(rigid).setRotation(turned));
  const swell = document.createPrimitiveTarget().setAttribute('POSITION', accessor('VEC3', attributes.normal.array));
  place(1.5, 1)
    .setMesh(meshOf(primitive().addTarget(swell)).setWeights([0.1]))
    .setScale([1, -1, 1]);
  const skinned = primitive()
    .setAttribute('JOINTS_0', accessor('VEC4', perVertex(Uint16Array, [0, 1, 0, 0])))
    .setAttribute('WEIGHTS_0', accessor('VEC4', perVertex(Float32Array, [0.5, 0.5, 0, 0])));
  const skin = document.createSkin().addJoint(place(-2, -1).setRotation(turned)).addJoint(place(0, -1));
  place(0, 0).setMesh(meshOf(skinned)).setSkin(skin);
  place(1, -1).setMesh(meshOf(primitive().setMode(Primitive.Mode.LINES)));
  const url = URL.createObjectURL(new Blob([await new WebIO().writeBinary(document)]));
  await expectSameAsLoader(new TwinScene(), url);
});
