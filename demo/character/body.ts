import { BufferAttribute, BufferGeometry, Color } from 'three';
import { boneIndex, type Point, SIDES } from './skeleton.js';

/** A cross-section. `bones` names the bone that moves it, or two that share it equally. */
type Ring = readonly [centre: Point, halfWidth: number, halfDepth: number, bones: string];

/** A closed tube through rings that run up the axis. */
interface Part {
  color: string;
  axis: 'y' | 'z';
  corners: number;
  rings: Ring[];
}

const SHELL = '#f4efe4';
const JOINT = '#39445c';
const ACCENT = '#ff7a3d';
const VISOR = '#141a2b';
const EYE = '#6ff5ff';

const upright = (color: string, corners: number, ...rings: Ring[]): Part => ({ color, axis: 'y', corners, rings });
const forward = (color: string, corners: number, ...rings: Ring[]): Part => ({ color, axis: 'z', corners, rings });

// biome-ignore format: one ring a line
const PARTS: Part[] = [
  upright(SHELL, 8,
    [[0, 0.57, 0], 0.12, 0.09, 'Hips'],
    [[0, 0.67, 0], 0.2, 0.15, 'Hips'],
    [[0, 0.83, 0], 0.2, 0.17, 'Spine Chest'],
    [[0, 1.02, 0], 0.21, 0.14, 'Chest'],
    [[0, 1.09, 0], 0.11, 0.09, 'Chest']),
  forward(SHELL, 8,
    [[0, 1.34, -0.22], 0.18, 0.13, 'Head'],
    [[0, 1.34, -0.13], 0.28, 0.21, 'Head'],
    [[0, 1.34, 0.14], 0.28, 0.21, 'Head'],
    [[0, 1.34, 0.21], 0.24, 0.17, 'Head']),
  forward(VISOR, 8,
    [[0, 1.34, 0.2], 0.225, 0.15, 'Head'],
    [[0, 1.34, 0.225], 0.2, 0.13, 'Head']),
  upright(JOINT, 3,
    [[0, 1.52, 0], 0.018, 0.018, 'Head'],
    [[0, 1.63, 0], 0.01, 0.01, 'Antenna']),
  upright(ACCENT, 5,
    [[0, 1.61, 0], 0.02, 0.02, 'Antenna'],
    [[0, 1.655, 0], 0.05, 0.05, 'Antenna'],
    [[0, 1.7, 0], 0.02, 0.02, 'Antenna']),
  upright(ACCENT, 8,
    [[0, 1.03, 0.01], 0.16, 0.15, 'Chest'],
    [[0, 1.09, 0], 0.19, 0.17, 'Neck'],
    [[0, 1.15, 0], 0.13, 0.12, 'Neck']),
  upright(ACCENT, 4,
    [[0, 0.74, -0.23], 0.1, 0.012, 'ScarfTip'],
    [[0, 0.93, -0.2], 0.08, 0.02, 'Scarf ScarfTip'],
    [[0, 1.11, -0.15], 0.05, 0.025, 'Scarf']),
  forward(EYE, 6,
    [[0, 0.9, 0.13], 0.055, 0.055, 'Chest'],
    [[0, 0.9, 0.165], 0.04, 0.04, 'Chest']),
  ...SIDES.flatMap(([side, x]) => [
    forward(EYE, 6,
      [[x * 0.085, 1.345, 0.22], 0.04, 0.07, 'Head'],
      [[x * 0.085, 1.345, 0.235], 0.033, 0.06, 'Head']),
    upright(JOINT, 5,
      [[x * 0.28, 0.64, 0], 0.04, 0.04, `Forearm${side}`],
      [[x * 0.27, 0.81, 0], 0.042, 0.042, `Arm${side} Forearm${side}`],
      [[x * 0.25, 0.99, 0], 0.055, 0.055, `Arm${side}`],
      [[x * 0.2, 1.04, 0], 0.035, 0.04, `Shoulder${side} Arm${side}`]),
    upright(SHELL, 5,
      [[x * 0.28, 0.52, 0], 0.035, 0.04, `Hand${side}`],
      [[x * 0.28, 0.58, 0], 0.068, 0.075, `Hand${side}`],
      [[x * 0.28, 0.68, 0], 0.052, 0.052, `Forearm${side} Hand${side}`]),
    upright(JOINT, 5,
      [[x * 0.1, 0.1, 0], 0.05, 0.05, `Shin${side}`],
      [[x * 0.1, 0.36, 0], 0.055, 0.058, `Thigh${side} Shin${side}`],
      [[x * 0.1, 0.65, 0], 0.075, 0.075, `Thigh${side}`]),
    forward(ACCENT, 6,
      [[x * 0.1, 0.07, -0.09], 0.065, 0.06, `Foot${side}`],
      [[x * 0.1, 0.085, -0.02], 0.085, 0.085, `Foot${side}`],
      [[x * 0.1, 0.06, 0.1], 0.088, 0.06, `Foot${side} Toe${side}`],
      [[x * 0.1, 0.035, 0.18], 0.06, 0.03, `Toe${side}`]),
  ]),
];

/** The whole figure as one indexed, skinned geometry, with attributes under their glTF names. */
export function buildBody() {
  const positions: number[] = [];
  const colors: number[] = [];
  const joints: number[] = [];
  const weights: number[] = [];
  const indices: number[] = [];
  for (const part of PARTS) {
    indices.push(...tubeIndices(part).map((index) => index + positions.length / 3));
    for (const ring of part.rings) {
      const [first, second] = ring[3].split(' ').map(boneIndex);
      for (let corner = 0; corner < part.corners; corner++) {
        positions.push(...cornerPosition(part, ring, corner));
        colors.push(...new Color(part.color));
        joints.push(first, second ?? 0, 0, 0);
        weights.push(...(second === undefined ? [1, 0] : [0.5, 0.5]), 0, 0);
      }
    }
  }
  const POSITION = new Float32Array(positions);
  const geometry = new BufferGeometry().setIndex(indices).setAttribute('position', new BufferAttribute(POSITION, 3));
  geometry.computeVertexNormals();
  return {
    indices: new Uint16Array(indices),
    attributes: {
      POSITION,
      NORMAL: new Float32Array(geometry.attributes.normal.array),
      COLOR_0: new Float32Array(colors),
      JOINTS_0: new Uint8Array(joints),
      WEIGHTS_0: new Float32Array(weights),
    },
  };
}

/** A point of a rounded rectangle: the power pushes an ellipse out toward its corners. */
function cornerPosition({ axis, corners }: Part, [[x, y, z], halfWidth, halfDepth]: Ring, corner: number): Point {
  const angle = ((corner + 0.5) / corners) * 2 * Math.PI;
  const square = (value: number) => Math.sign(value) * Math.abs(value) ** 0.6;
  const across = square(Math.sin(angle)) * halfWidth;
  const deep = square(Math.cos(angle)) * halfDepth;
  return axis === 'y' ? [x + across, y, z + deep] : [x + across, y - deep, z];
}

function tubeIndices({ corners, rings }: Part): number[] {
  const indices: number[] = [];
  const last = (rings.length - 1) * corners;
  for (let vertex = 0; vertex < last; vertex++) {
    const next = vertex - (vertex % corners) + ((vertex + 1) % corners);
    indices.push(vertex, next, next + corners, vertex, next + corners, vertex + corners);
  }
  for (let corner = 1; corner < corners - 1; corner++) {
    indices.push(0, corner + 1, corner, last, last + corner, last + corner + 1);
  }
  return indices;
}
