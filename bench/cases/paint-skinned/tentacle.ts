import { Document, type GLTF, type Node, type TypedArray, WebIO } from '@gltf-transform/core';
import { Color, CylinderGeometry, Matrix4, Vector3 } from 'three';

const JOINTS = 32;
const LENGTH = 5;
const SPACING = LENGTH / (JOINTS - 1);
const KEYS = 17;

/** Dabs until their whole path is painted. */
export const LEAD_IN = 30;
export const RADIUS = 0.4;
export const dab = { center: new Vector3(), color: new Color() };

/** Moves `dab` up and down the front of the tentacle, and gives it another colour. */
export function moveDab(frame: number): void {
  dab.center.set(0, 2 + 1.5 * Math.sin(frame * 0.37), 0.5);
  dab.color.setHSL(((frame * 0.618) % 1) / 10, 1, 0.5);
}

/** A swaying tube as a GLB file. Four joints move each vertex. */
export function createTentacle(vertices: number): Promise<Uint8Array<ArrayBuffer>> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: GLTF.AccessorType, values: ArrayLike<number>) =>
    document
      .createAccessor('', buffer)
      .setType(type)
      .setArray(values as TypedArray);

  const sides = Math.round(Math.sqrt(vertices)) - 1;
  const { attributes, index } = new CylinderGeometry(0.4, 0.6, LENGTH, sides, sides, true).translate(0, LENGTH / 2, 0);
  const joints = new Uint16Array(attributes.position.count * 4);
  const weights = new Float32Array(joints.length);
  for (let vertex = 0; vertex < attributes.position.count; vertex++) {
    const along = Math.max(attributes.position.getY(vertex) / SPACING, 0);
    const share = along % 1;
    const nearest = [-1, 0, 1, 2].map((step) => Math.min(Math.max(Math.floor(along) + step, 0), JOINTS - 1));
    joints.set(nearest, vertex * 4);
    weights.set([(1 - share) / 4, (2 - share) / 4, (1 + share) / 4, share / 4], vertex * 4);
  }
  const primitive = document
    .createPrimitive()
    .setIndices(accessor('SCALAR', index?.array ?? []))
    .setAttribute('POSITION', accessor('VEC3', attributes.position.array))
    .setAttribute('JOINTS_0', accessor('VEC4', joints))
    .setAttribute('WEIGHTS_0', accessor('VEC4', weights));

  const scene = document.createScene();
  const skin = document.createSkin();
  const animation = document.createAnimation('Sway');
  const times = Float32Array.from({ length: KEYS }, (_, key) => key / 8);
  const inverseBinds: number[] = [];
  let parent: Pick<Node, 'addChild'> | typeof scene = scene;
  for (let joint = 0; joint < JOINTS; joint++) {
    const node = document.createNode(`Joint${joint}`).setTranslation([0, joint > 0 ? SPACING : 0, 0]);
    parent.addChild(node);
    parent = node;
    skin.addJoint(node);
    inverseBinds.push(...new Matrix4().makeTranslation(0, -joint * SPACING, 0).elements);
    const halfAngles = [...times].map((time) => 0.015 * Math.sin(time * Math.PI + joint * 0.5));
    const turns = new Float32Array(halfAngles.flatMap((half) => [0, 0, Math.sin(half), Math.cos(half)]));
    const sampler = document.createAnimationSampler().setInput(accessor('SCALAR', times));
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath('rotation');
    animation.addSampler(sampler.setOutput(accessor('VEC4', turns))).addChannel(channel.setSampler(sampler));
  }
  skin.setInverseBindMatrices(accessor('MAT4', new Float32Array(inverseBinds)));
  scene.addChild(document.createNode('Tentacle').setMesh(document.createMesh().addPrimitive(primitive)).setSkin(skin));
  return new WebIO().writeBinary(document);
}
