export type Point = readonly [x: number, y: number, z: number];

export interface Bone {
  name: string;
  parent: string | undefined;
  /** Where the joint is in the rest pose, in metres from the ground. No bone is turned at rest. */
  at: Point;
}

/** The suffix of each side's bones, and the sign of its x. The figure faces +Z, so its left is +X. */
export const SIDES = [
  ['L', 1],
  ['R', -1],
] as const;

const bone = (name: string, parent: string | undefined, ...at: Point): Bone => ({ name, parent, at });

/** Parents come before their children. */
export const BONES: readonly Bone[] = [
  bone('Hips', undefined, 0, 0.66, 0),
  bone('Spine', 'Hips', 0, 0.76, 0),
  bone('Chest', 'Spine', 0, 0.9, 0),
  bone('Neck', 'Chest', 0, 1.08, 0),
  bone('Head', 'Neck', 0, 1.15, 0),
  bone('Antenna', 'Head', 0, 1.53, 0),
  bone('Scarf', 'Neck', 0, 1.1, -0.14),
  bone('ScarfTip', 'Scarf', 0, 0.93, -0.2),
  ...SIDES.flatMap(([side, x]) => [
    bone(`Shoulder${side}`, 'Chest', x * 0.12, 1.02, 0),
    bone(`Arm${side}`, `Shoulder${side}`, x * 0.25, 1.01, 0),
    bone(`Forearm${side}`, `Arm${side}`, x * 0.27, 0.81, 0),
    bone(`Hand${side}`, `Forearm${side}`, x * 0.28, 0.65, 0),
    bone(`Thigh${side}`, 'Hips', x * 0.1, 0.62, 0),
    bone(`Shin${side}`, `Thigh${side}`, x * 0.1, 0.36, 0),
    bone(`Foot${side}`, `Shin${side}`, x * 0.1, 0.1, 0),
    bone(`Toe${side}`, `Foot${side}`, x * 0.1, 0.03, 0.09),
  ]),
];

export const boneIndex = (name: string): number => BONES.findIndex((candidate) => candidate.name === name);

/** A bone's rest position relative to its parent. */
export function restOffset({ parent, at }: Bone): [number, number, number] {
  const [x, y, z] = parent ? BONES[boneIndex(parent)].at : [0, 0, 0];
  return [at[0] - x, at[1] - y, at[2] - z];
}
