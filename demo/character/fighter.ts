import { WebIO } from '@gltf-transform/core';
import { ConeGeometry, CylinderGeometry, SphereGeometry } from 'three';
import { block, mergeShapes, type Shape } from '../shared/gltf.js';
import { CLIPS } from './clips.js';
import { FIGHT_CLIPS } from './fight-clips.js';
import { buildCharacter } from './index.js';

const STEEL = '#cfdcf0';
const IRON = '#77819c';
const GOLD = '#ffc247';
const WOOD = '#7a4a2c';
const GLOW = '#6ff5ff';
const QUARTER_TURN = Math.PI / 2;

/** A weapon lies along its own +Y, which this turns to point ahead of a hanging arm. */
const GRIP = { bone: 'HandR', at: [0, -0.07, 0], pitch: QUARTER_TURN } as const;

// biome-ignore format: one shape a line
const GEAR: { name: string; bone: string; at: readonly [number, number, number]; pitch: number; shapes: Shape[] }[] = [
  { name: 'Sword', ...GRIP, shapes: [
    [WOOD, block(0.045, 0.26, 0.045, 0, -0.14)],
    [GOLD, block(0.06, 0.05, 0.28, 0, 0.1)],
    [STEEL, new CylinderGeometry(0.07, 0.06, 0.75, 4).scale(0.35, 1, 1).translate(0, 0.525, 0)],
    [STEEL, new ConeGeometry(0.07, 0.18, 4).scale(0.35, 1, 1).translate(0, 0.99, 0)],
  ] },
  { name: 'Hammer', ...GRIP, shapes: [
    [WOOD, block(0.05, 1.05, 0.05, 0, -0.2)],
    [IRON, block(0.26, 0.26, 0.46, 0, 0.72)],
    [GOLD, block(0.28, 0.28, 0.1, 0, 0.71)],
    [GLOW, block(0.2, 0.2, 0.52, 0, 0.75)],
  ] },
  { name: 'Shield', bone: 'ForearmL', at: [0.1, -0.12, 0], pitch: 0, shapes: [
    [GOLD, new CylinderGeometry(0.25, 0.25, 0.03, 10).rotateZ(QUARTER_TURN)],
    ['#3f6fd8', new CylinderGeometry(0.21, 0.21, 0.05, 10).rotateZ(QUARTER_TURN)],
    [STEEL, new SphereGeometry(0.065, 6, 4).translate(0.02, 0, 0)],
  ] },
  { name: 'Helmet', bone: 'Head', at: [0, 0.3, 0], pitch: 0, shapes: [
    [IRON, new SphereGeometry(0.32, 10, 4, 0, 2 * Math.PI, 0, QUARTER_TURN).scale(1, 0.8, 0.92)],
    [GOLD, new CylinderGeometry(0.335, 0.335, 0.06, 10).scale(1, 1, 0.92)],
    ...[-1, 1].map((x): Shape => ['#ffffff', new ConeGeometry(0.06, 0.3, 5).rotateZ(-0.6 * x).translate(0.32 * x, 0.22, 0)]),
  ] },
];

/**
 * The robot with the clips Slash, Smash, Flinch and Fall too. Like many a file from an asset pack, it carries all of
 * its gear at once: the nodes Sword, Hammer, Shield and Helmet.
 */
export function createFighter(): Promise<Uint8Array<ArrayBuffer>> {
  const document = buildCharacter([...CLIPS, ...FIGHT_CLIPS]);
  const bones = document.getRoot().listNodes();
  const [material] = document.getRoot().listMaterials();
  for (const { name, bone, at, pitch, shapes } of GEAR) {
    const node = document
      .createNode(name)
      .setMesh(document.createMesh(name).addPrimitive(mergeShapes(document, material, shapes)))
      .setTranslation([...at])
      .setRotation([Math.sin(pitch / 2), 0, 0, Math.cos(pitch / 2)]);
    bones.find((each) => each.getName() === bone)?.addChild(node);
  }
  return new WebIO().writeBinary(document);
}
