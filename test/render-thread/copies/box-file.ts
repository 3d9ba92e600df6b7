import { Document, WebIO } from '@gltf-transform/core';
import { BoxGeometry } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

/** A lopsided box, so that a mirror shows. Its front is red and its back blue, unless it has a `color`. */
export function createBox(color) {
  const box = new BoxGeometry(0.7, 0.5, 0.2).rotateY(0.4).rotateX(0.3).translate(0.15, 0.05, 0);
  const colors = Array.from({ length: 24 }, (_, vertex) => color ?? (vertex >= 20 ? [0, 0, 1] : [1, 0.1, 0]));
  return box.setAttribute('color', box.attributes.position.clone().copyArray(colors.flat()));
}

/**
 * A GLB with a node for each of `parts`: `{ position, scale, color }`. A part's `clip` holds the position and scale that
 * a clip gives it in place of those. With `skinned`, the nodes are the joints of one primitive. `shape` makes
 * a part's geometry from its colour.
 */
export function createBoxFile({ parts, skinned = false, opacity = 1, twoSided = false, shape = createBox }) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const floats = (type, values) => accessor(type, new Float32Array(values));
  const material = document.createMaterial().setMetallicFactor(0).setDoubleSided(twoSided);
  material.setBaseColorFactor([1, 1, 1, opacity]).setAlphaMode(opacity < 1 ? 'BLEND' : 'OPAQUE');
  const createPrimitive = ({ attributes, index }) =>
    document
      .createPrimitive()
      .setMaterial(material)
      .setIndices(accessor('SCALAR', index.array))
      .setAttribute('POSITION', floats('VEC3', attributes.position.array))
      .setAttribute('NORMAL', floats('VEC3', attributes.normal.array))
      .setAttribute('COLOR_0', floats('VEC3', attributes.color.array));

  const scene = document.createScene();
  const animation = parts.some(({ clip }) => clip) && document.createAnimation();
  const meshes = new Map();
  const nodes = parts.map(({ position = [0, 0, 0], scale = [1, 1, 1], color, clip = {} }) => {
    const node = document.createNode().setTranslation(position).setScale(scale);
    scene.addChild(node);
    for (const [path, value] of Object.entries({ translation: clip.position, scale: clip.scale })) {
      if (!value) continue;
      const sampler = document.createAnimationSampler().setInput(floats('SCALAR', [0, 1]));
      sampler.setOutput(floats('VEC3', [...value, ...value]));
      const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
      animation.addSampler(sampler).addChannel(channel);
    }
    if (skinned) return node;
    if (!meshes.has(color)) meshes.set(color, document.createMesh().addPrimitive(createPrimitive(shape(color))));
    return node.setMesh(meshes.get(color));
  });

  if (skinned) {
    const perVertex = (values) => parts.flatMap((_, joint) => Array(24).fill(values(joint)).flat());
    const primitive = createPrimitive(mergeGeometries(parts.map(({ color }) => createBox(color))))
      .setAttribute('JOINTS_0', accessor('VEC4', new Uint8Array(perVertex((joint) => [joint, 0, 0, 0]))))
      .setAttribute('WEIGHTS_0', accessor('VEC4', new Float32Array(perVertex(() => [1, 0, 0, 0]))));
    const skin = document.createSkin();
    for (const node of nodes) skin.addJoint(node);
    scene.addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin));
  }
  document.getRoot().setDefaultScene(scene);
  return new WebIO().writeBinary(document);
}
