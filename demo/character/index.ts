import { Document, type Node, WebIO } from '@gltf-transform/core';
import { Euler, Matrix4, Quaternion } from 'three';
import { accessor } from '../shared/gltf.js';
import { buildBody } from './body.js';
import { CLIPS, type Clip } from './clips.js';
import { BONES, boneIndex, restOffset } from './skeleton.js';

export { GROUND_SPEED } from './clips.js';

/** In metres, from the soles at y = 0 to the tip of the antenna. */
export const CHARACTER_HEIGHT = 1.7;

const KEYS_PER_LOOP = 24;

/** A small skinned robot that faces +Z, as the bytes of a GLB file. Its clips are Walk, Idle, Run and Wave. */
export function createCharacter(): Promise<Uint8Array<ArrayBuffer>> {
  return new WebIO().writeBinary(buildCharacter(CLIPS));
}

/** The robot as a document that can be added to. */
export function buildCharacter(clips: readonly Clip[]): Document {
  const document = new Document();
  document.createBuffer();
  const joints = BONES.map((bone) => document.createNode(bone.name).setTranslation(restOffset(bone)));
  const inverseBinds = BONES.flatMap(({ at: [x, y, z] }) => new Matrix4().makeTranslation(-x, -y, -z).elements);
  const skin = document.createSkin().setInverseBindMatrices(accessor(document, 'MAT4', new Float32Array(inverseBinds)));
  BONES.forEach(({ parent }, index) => {
    skin.addJoint(joints[index]);
    if (parent) joints[boneIndex(parent)].addChild(joints[index]);
  });
  const figure = document.createNode('Robot').setMesh(createMesh(document)).setSkin(skin);
  document.getRoot().setDefaultScene(document.createScene().addChild(joints[0]).addChild(figure));
  for (const clip of clips) addClip(document, joints, clip);
  return document;
}

function createMesh(document: Document) {
  const { indices, attributes } = buildBody();
  const primitive = document
    .createPrimitive()
    .setIndices(accessor(document, 'SCALAR', indices))
    .setMaterial(document.createMaterial('Robot').setMetallicFactor(0).setRoughnessFactor(0.6));
  for (const [name, values] of Object.entries(attributes)) {
    const type = values.length === attributes.POSITION.length ? 'VEC3' : 'VEC4';
    primitive.setAttribute(name, accessor(document, type, values));
  }
  return document.createMesh('Robot').addPrimitive(primitive);
}

function addClip(document: Document, joints: Node[], { name, seconds, pose }: Clip): void {
  const animation = document.createAnimation(name);
  const shares = Array.from({ length: KEYS_PER_LOOP + 1 }, (_, key) => key / KEYS_PER_LOOP);
  const poses = shares.map((share) => pose(share * 2 * Math.PI));
  const times = Float32Array.from(shares, (share) => share * seconds);
  const input = accessor(document, 'SCALAR', times);
  const addTrack = (node: Node, path: 'rotation' | 'translation', values: number[]) => {
    const output = accessor(document, path === 'rotation' ? 'VEC4' : 'VEC3', new Float32Array(values));
    const sampler = document.createAnimationSampler().setInput(input).setOutput(output);
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler);
    animation.addSampler(sampler).addChannel(channel);
  };
  const hipPositions = poses.flatMap(({ lift }) => [0, BONES[0].at[1] + lift, 0]);
  addTrack(joints[0], 'translation', hipPositions);
  for (const bone of Object.keys(poses[0].turns)) {
    const rotations = poses.flatMap(({ turns }) => [...new Quaternion().setFromEuler(new Euler(...turns[bone]))]);
    addTrack(joints[boneIndex(bone)], 'rotation', rotations);
  }
}
