import { Document, WebIO } from '@gltf-transform/core';
import { TorusKnotGeometry } from 'three';
import {
  cos,
  DirectionalLight,
  defineGame,
  defineMaterial,
  HemisphereLight,
  planeModel,
  StaticMesh,
  sin,
  vec4,
} from 'twinloop/game';
import { addCrowd } from '../../game-thread/skeletal/support.js';

/** A knot with too many turns to simplify and a red end, half sunk into the ground, which rocks once a second. */
function createKnot() {
  const { attributes, index } = new TorusKnotGeometry(0.6, 0.2, 150, 6, 7, 9);
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const colors = attributes.position.array.map((_, at, values) => Number(at % 3 === 0 || values[at - (at % 3)] < 0.3));
  const primitive = document
    .createPrimitive()
    .setMaterial(document.createMaterial().setMetallicFactor(0))
    .setIndices(accessor('SCALAR', index.array))
    .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
    .setAttribute('NORMAL', accessor('VEC3', attributes.normal.array))
    .setAttribute('COLOR_0', accessor('VEC3', colors));
  const node = document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setTranslation([0, 0.4, 0]);
  const sampler = document
    .createAnimationSampler()
    .setInput(accessor('SCALAR', Float32Array.of(0, 0.5, 1)))
    .setOutput(accessor('VEC4', Float32Array.of(0, 0, 0, 1, 0, 0, 0.6, 0.8, 0, 0, 0, 1)));
  const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath('rotation').setSampler(sampler);
  document.createAnimation().addSampler(sampler).addChannel(channel);
  document.getRoot().setDefaultScene(document.createScene().addChild(node));
  return new WebIO().writeBinary(document);
}

/** 144 knots of about 30 pixels and less, turned and tinted, in fog, under a low sun. */
export default defineGame(async (world) => {
  const model = await world.loadModel(await createKnot());
  world.detail.pixelError = 0;
  world.add(new DirectionalLight({ position: [10, 5, 3], intensity: 3, castShadow: true }));
  world.add(new HemisphereLight({ intensity: 0.4 }));
  const ground = planeModel({ size: 200, material: defineMaterial({ color: '#606060' }) });
  world.add(new StaticMesh(ground, { castShadow: false })).rotation.x = -Math.PI / 2;
  world.environment.fog = { color: '#203050', near: 15, far: 60 };
  world.camera.position.set(0, 14, 22);
  world.camera.lookAt([0, 0, 2]);
  const row = (p) => p.id.toFloat().add(0.5).div(12).floor();
  const column = (p) => p.id.toFloat().sub(row(p).mul(12));
  const { crowd } = addCrowd(world, 144, {
    meshes: [model],
    position: [(p) => column(p).mul(2.2).sub(12), 0, (p) => row(p).mul(-2.2).add(9)],
    orientation: (p) => vec4(0, sin(row(p).mul(0.4)), 0, cos(row(p).mul(0.4))),
    color: (p) => vec4(1, 1, column(p).div(11), 1),
  });
  return {
    async setError(pixelError) {
      world.detail.pixelError = pixelError;
      await world.detail.ready();
    },
    wear(options) {
      crowd.setMeshes([{ model, materials: defineMaterial(options) }]);
    },
  };
});
