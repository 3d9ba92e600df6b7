/** Stands in for a level editor: it writes the castle as a GLB, with lights and custom properties. */
import { Document, type Material, WebIO } from '@gltf-transform/core';
import { ConeGeometry, CylinderGeometry, PlaneGeometry } from 'three';
import { block, mergeShapes, PointLights, type Shape } from '../shared/gltf.js';

/** The courtyard lies behind the gate, which is at the origin. */
export const YARD = { halfWidth: 10, depth: 19 };
export const BEACON = { z: -10, radius: 0.9 };

const GATE = { halfWidth: 1.9, height: 4 };
const BRIDGE = { halfWidth: 4.5, length: 13 };
const WALL_HEIGHT = 4.4;
const STONE = '#8f8ca6';
const PAVING = '#6f6f8c';
const IRON = '#2b2d3d';
const SIDES = [-1, 1];
const FIRES = [
  { at: [-3.2, 1.75, 2.2], intensity: 16 },
  { at: [3.2, 1.75, 2.2], intensity: 16 },
  { at: [0, 1.75, BEACON.z], intensity: 45 },
] as const;
const TOWERS = SIDES.flatMap((side) => [0, -YARD.depth].map((z) => [side * (YARD.halfWidth + 1.8), z]));

export function createCastle(): Promise<Uint8Array<ArrayBuffer>> {
  const document = new Document();
  document.createBuffer();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  const [stone, paint, flat] = ['Stone', 'Paint', 'Flat'].map((name) =>
    document.createMaterial(name).setMetallicFactor(0).setRoughnessFactor(0.9),
  );
  const addNode = (name: string, material?: Material, shapes: Shape[] = []) => {
    const node = document.createNode(name);
    if (material) node.setMesh(document.createMesh(name).addPrimitive(mergeShapes(document, material, shapes)));
    scene.addChild(node);
    return node;
  };

  addNode('Masonry', stone, masonry());
  addNode('Trimmings', paint, trimmings());
  addNode('Windows', flat, litWindows());
  addNode('Land', flat, land());
  addNode('Start').setTranslation([0, 0, 7]);
  for (const side of SIDES) {
    addNode(side < 0 ? 'GateLeft' : 'GateRight', paint, gateLeaf(side))
      .setTranslation([side * GATE.halfWidth, 0, -0.3])
      .setExtras({ openAngle: -side * 1.65 });
  }
  const { lights } = document.createExtension(PointLights);
  for (const { at, intensity } of FIRES) {
    const node = addNode('Fire')
      .setTranslation([at[0], at[1] + 0.7, at[2]])
      .setExtras({ flameBelow: 0.7 });
    lights.set(node, { color: [1, 0.32, 0.06], intensity, range: 16 });
  }
  return new WebIO().registerExtensions([PointLights]).writeBinary(document);
}

function masonry(): Shape[] {
  const { halfWidth, depth } = YARD;
  const wing = halfWidth + 1 - GATE.halfWidth;
  const stones = [
    ...wall(2 * halfWidth, WALL_HEIGHT, 1, 0, -depth - 0.5),
    ...wall(2 * GATE.halfWidth + 3, 1.6, 1.3, 0, 0, GATE.height),
    block(2 * BRIDGE.halfWidth, 0.9, 0.5, 0, 0, BRIDGE.length),
    block(10, 11, 6, 0, 0, -depth - 4.2),
    ...SIDES.flatMap((side) => [
      ...wall(wing, WALL_HEIGHT - 0.6, 1, side * (GATE.halfWidth + wing / 2 + 0.1), 0),
      ...wall(1, WALL_HEIGHT, depth, side * (halfWidth + 0.5), -depth / 2),
      block(1.5, GATE.height, 1.3, side * (GATE.halfWidth + 0.75)),
      ...wall(0.5, 0.7, BRIDGE.length, side * BRIDGE.halfWidth, BRIDGE.length / 2, 0, 0.3),
    ]),
    ...TOWERS.map(([x, z]) => new CylinderGeometry(1.9, 2.1, 7.5, 12).translate(x, 3.75, z)),
    ...FIRES.map(({ at: [x, , z] }) => block(0.6, 1.3, 0.6, x, 0, z)),
    new CylinderGeometry(BEACON.radius - 0.1, BEACON.radius, 0.7, 8).translate(0, 0.35, BEACON.z),
  ];
  return [
    [PAVING, floor(2 * halfWidth, depth, -depth / 2)],
    [PAVING, floor(2 * BRIDGE.halfWidth, BRIDGE.length, BRIDGE.length / 2)],
    ...stones.map((geometry): Shape => [STONE, geometry]),
  ];
}

/** A wall with battlements along its longer side. */
function wall(width: number, height: number, depth: number, x: number, z: number, y = 0, merlonHeight = 0.6) {
  const length = Math.max(width, depth);
  const count = Math.round(length / 1.5);
  const size = length / (2 * count - 1);
  const merlons = Array.from({ length: count }, (_, index) => {
    const along = (2 * index + 0.5) * size - length / 2;
    return width > depth
      ? block(size, merlonHeight, depth, x + along, y + height, z)
      : block(width, merlonHeight, size, x, y + height, z + along);
  });
  return [block(width, height, depth, x, y, z), ...merlons];
}

function floor(width: number, depth: number, z: number) {
  return new PlaneGeometry(width, depth).rotateX(-Math.PI / 2).translate(0, 0, z);
}

function trimmings(): Shape[] {
  const banner = (x: number, z: number): Shape[] => [
    ['#b8284a', block(1, 2.2, 0.06, x, 1.3, z)],
    [
      '#ffc247',
      block(0.4, 0.4, 0.1)
        .rotateZ(Math.PI / 4)
        .translate(x + 0.14, 2.4, z),
    ],
    [IRON, block(1.3, 0.08, 0.12, x, 3.5, z)],
  ];
  return [
    [
      '#8c2f4d',
      new ConeGeometry(7.6, 5, 4)
        .rotateY(Math.PI / 4)
        .scale(1, 1, 0.65)
        .translate(0, 13.5, -YARD.depth - 4.2),
    ],
    ...TOWERS.map(([x, z]): Shape => ['#8c2f4d', new ConeGeometry(2.5, 3.6, 12).translate(x, 9.3, z)]),
    ...FIRES.map(
      ({ at: [x, y, z] }): Shape => [IRON, new CylinderGeometry(0.45, 0.22, 0.4, 8).translate(x, y - 0.25, z)],
    ),
    ...[-7.8, -5.4, 5.4, 7.8].flatMap((x) => banner(x, 0.54)),
    ...[-7.5, -2.5, 2.5, 7.5].flatMap((x) => banner(x, 0.04 - YARD.depth)),
  ];
}

function land(): Shape[] {
  const pines = Array.from({ length: 44 }, (_, index): Shape => {
    // The golden angle spreads them with no pattern.
    const [angle, distance, height] = [index * 2.4, 23 + (index % 5) * 3, 7 + (index % 4) * 1.6];
    const cone = new ConeGeometry(height / 3.6, height, 6);
    return [
      index % 2 ? '#1b3140' : '#15283a',
      cone.translate(Math.sin(angle) * distance, height / 2, Math.cos(angle) * distance - 6),
    ];
  });
  return [['#1a2536', floor(240, 240, 0).translate(0, -0.1, 0)], ...pines];
}

function litWindows(): Shape[] {
  const panes = [
    ...[-3, 0, 3].flatMap((x) => [6, 8.6].map((y) => block(0.7, 1.3, 0.1, x, y, -YARD.depth - 1.2))),
    ...TOWERS.map(([x, z]) => block(0.4, 1, 0.3, x, 5.4, z + 1.85)),
  ];
  return panes.map((geometry) => ['#ffc46a', geometry]);
}

/** One half of the gate, with its hinge at the origin. */
function gateLeaf(side: number): Shape[] {
  const { halfWidth, height } = GATE;
  const plank = halfWidth / 5;
  const planks = ['#7a4a2c', '#693e25', '#80502f', '#6e4228', '#5f3822'];
  return [
    ...planks.map((color, index): Shape => [color, block(plank, height, 0.2, -side * plank * (index + 0.5))]),
    ...[0.6, 3.1].map((y): Shape => [IRON, block(halfWidth - 0.1, 0.2, 0.28, (-side * halfWidth) / 2, y)]),
    ['#ffc247', block(0.08, 0.4, 0.36, -side * (halfWidth - 0.2), 1.1)],
  ];
}
