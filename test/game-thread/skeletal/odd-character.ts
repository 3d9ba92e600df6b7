import { Document, WebIO } from '@gltf-transform/core';
import { BoxGeometry, Euler, Matrix4, Quaternion } from 'three';

/**
 * A GLB with what real characters have at their worst: two skins, a skinned part that also morphs and has no normals,
 * rigid parts that are mirrored, stretched and repeated, step and cubic keys, and `clipCount` clips.
 */
export function createOddCharacter(clipCount = 3) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const floats = (type, values) => accessor(type, new Float32Array(values));
  const turn = (x, y, z) => new Quaternion().setFromEuler(new Euler(x, y, z)).toArray();
  const box = (name, color, size) => {
    const { attributes, index } = new BoxGeometry(...size, 1, 4, 1);
    const material = document.createMaterial(name).setBaseColorFactor(color).setMetallicFactor(0);
    const primitive = document.createPrimitive().setMaterial(material).setIndices(accessor('SCALAR', index.array));
    primitive.setAttribute('POSITION', accessor('VEC3', attributes.position.array));
    primitive.setAttribute('NORMAL', accessor('VEC3', attributes.normal.array));
    return { primitive, mesh: document.createMesh().addPrimitive(primitive), positions: attributes.position.array };
  };

  const hip = document.createNode('Hip').setTranslation([0, 0.2, 0]);
  const neck = document.createNode('Neck').setTranslation([0, 0.5, 0]);
  const root = document.createNode('Root').addChild(hip.addChild(neck));
  const skinned = (name, color, joints, x) => {
    const { primitive, mesh, positions } = box(name, color, [0.3, 1, 0.3]);
    const heights = positions.filter((_, index) => index % 3 === 1);
    primitive.setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array([...heights].flatMap(() => [0, 1, 0, 0]))));
    primitive.setAttribute(
      'WEIGHTS_0',
      floats(
        'VEC4',
        [...heights].flatMap((y) => [0.5 - y, 0.5 + y, 0, 0]),
      ),
    );
    const binds = joints.flatMap((_, index) => new Matrix4().makeTranslation(x, -0.3 * index, 0).elements);
    const skin = document.createSkin().setInverseBindMatrices(floats('MAT4', binds));
    for (const joint of joints) skin.addJoint(joint);
    const node = document.createNode(name).setMesh(mesh).setSkin(skin).setTranslation([5, 0, 0]);
    root.addChild(node);
    return { node, primitive, mesh, positions };
  };
  const body = skinned('Body', [1, 0.1, 0.1, 1], [hip, neck], -0.3);
  skinned('Tail', [0.1, 1, 0.1, 1], [neck, hip], 0.3);
  body.primitive.setAttribute('NORMAL', null);
  for (const axis of [0, 1, 2, 0, 2]) {
    const deltas = body.positions.map((value, index) => (index % 3 === axis ? value * 0.4 : 0));
    body.primitive.addTarget(document.createPrimitiveTarget().setAttribute('POSITION', accessor('VEC3', deltas)));
  }
  body.mesh.setWeights([0.5, 0, 0, 0, 0.25]);

  const ear = box('Ear', [0.2, 0.3, 1, 1], [0.2, 0.3, 0.2]).mesh;
  const ears = [1, -1, 2].map((stretch, index) => {
    const node = document.createNode(`Ear${index}`).setMesh(ear).setScale([stretch, 1, 1]);
    neck.addChild(node.setTranslation([index * 0.5 - 0.5, 0.7, 0]).setRotation(turn(0.3, 0.5 * index, 0)));
    return node;
  });

  for (let number = 0; number < clipCount; number++) {
    const animation = document.createAnimation(`Clip${number}`);
    const animate = (node, path, interpolation, times, type, values) => {
      const sampler = document.createAnimationSampler().setInterpolation(interpolation);
      sampler.setInput(floats('SCALAR', times)).setOutput(floats(type, values.flat()));
      const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
      animation.addSampler(sampler).addChannel(channel);
    };
    const angle = 0.5 + (number % 3) * 0.3;
    animate(neck, 'rotation', 'LINEAR', [0, 0.413, 1], 'VEC4', [
      turn(0, 0, -angle),
      turn(0.4, 0, angle),
      turn(0, 0, 0),
    ]);
    animate(
      ears[0],
      'translation',
      'STEP',
      [0.1, 0.507, 0.509, 1],
      'VEC3',
      [-0.5, 0.7, 0, -0.9, 0, 0, -0.7, 1, 0, 0, 1, 0],
    );
    if (number % 2 === 1) continue;
    animate(
      hip,
      'translation',
      'CUBICSPLINE',
      [0, 1.25],
      'VEC3',
      [0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0.3, 0, 0, 0, 0],
    );
    animate(body.node, 'weights', 'LINEAR', [0, 1], 'SCALAR', [0, 0, 0, 0, 0, 1, -0.5, 0.5, 1, 2]);
  }
  document.getRoot().setDefaultScene(document.createScene().addChild(root));
  return new WebIO().writeBinary(document);
}
