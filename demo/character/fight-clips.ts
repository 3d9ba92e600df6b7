import { MathUtils } from 'three';
import type { Clip, Pose } from './clips.js';
import type { Point } from './skeleton.js';

type Key = readonly [share: number, turns: Pose['turns'], lift?: number];

const AT_REST: Point = [0, 0, 0];
const ON_GUARD: Pose['turns'] = {
  ArmR: [-0.3, 0, -0.3],
  ForearmR: [-0.9, 0, 0],
  ArmL: [-0.2, 0, 0.25],
  ForearmL: [-1.1, 0, 0],
};

// biome-ignore format: one key a line
const FALLEN: Pose['turns'] = { Hips: [-1.48, 0, 0], Head: [0.15, 0.5, 0], ArmR: [0, 0, -1.2], ArmL: [0, 0, 1], HandR: [1.5, 0, 0], ThighL: [0, 0, 0.3], ThighR: [0, 0, -0.2] };

// biome-ignore format: one key a line
export const FIGHT_CLIPS: readonly Clip[] = [
  keyed('Slash', 0.5, [
    [0, ON_GUARD],
    [0.25, { ...ON_GUARD, Spine: [0, -0.35, 0], Chest: [0, -0.45, 0], Head: [0, 0.6, 0], ArmR: [0, -0.3, -1.6], ForearmR: [-0.5, 0, 0], HandR: [0.8, 0, 0] }],
    [0.65, { ...ON_GUARD, Spine: [0.2, 0.4, 0], Chest: [0, 0.5, 0], Head: [0, -0.7, 0], ArmR: [0, 1.9, -1.35], ForearmR: [-0.2, 0, 0], HandR: [1.35, 0, 0] }],
    [1, ON_GUARD],
  ]),
  keyed('Smash', 1, [
    [0, ON_GUARD],
    [0.375, { ...ON_GUARD, Spine: [-0.3, -0.2, 0], Chest: [-0.15, -0.2, 0], Head: [0.3, 0.3, 0], ArmR: [-2.7, 0, -0.45], ForearmR: [-0.5, 0, 0], HandR: [0.5, 0, 0] }],
    [0.54, { ...ON_GUARD, Spine: [0.45, 0.2, 0], Chest: [0.2, 0.2, 0], Head: [-0.4, -0.3, 0], ArmR: [-1.3, 0, 0], HandR: [1.1, 0, 0], ForearmR: [-0.1, 0, 0] }],
    [0.7, { ...ON_GUARD, Spine: [0.4, 0.2, 0], Chest: [0.2, 0.2, 0], Head: [-0.4, -0.3, 0], ArmR: [-1.25, 0, 0], HandR: [1.1, 0, 0], ForearmR: [-0.1, 0, 0] }],
    [1, ON_GUARD],
  ]),
  keyed('Flinch', 0.4, [
    [0, {}],
    [0.2, { Spine: [-0.35, 0, 0.1], Chest: [-0.2, 0, 0], Antenna: [0.8, 0, 0], ArmL: [0, 0, 0.4], ArmR: [0, 0, -0.4] }],
    [1, {}],
  ]),
  keyed('Fall', 1.2, [
    [0, ON_GUARD],
    [0.2, { Hips: [-0.7, 0, 0], Head: [0.4, 0, 0], ArmR: [-1.4, 0, -0.6], ArmL: [-1.4, 0, 0.6], ThighL: [-0.6, 0, 0], ShinL: [0.7, 0, 0] }, 0.1],
    [0.42, { ...FALLEN, ThighL: [-0.7, 0, 0.3], ThighR: [-0.5, 0, -0.2] }, -0.48],
    [0.6, FALLEN, -0.48],
    [1, FALLEN, -0.48],
  ]),
];

/** A clip that eases from key to key. A bone that a key leaves out is at rest there. */
function keyed(name: string, seconds: number, keys: readonly Key[]): Clip {
  const bones = [...new Set(keys.flatMap(([, turns]) => Object.keys(turns)))];
  function pose(phase: number): Pose {
    const share = phase / (2 * Math.PI);
    const next = keys.findIndex(([at], index) => index > 0 && at >= share);
    const [[start, from, fromLift = 0], [end, to, toLift = 0]] = keys.slice(next - 1);
    const mix = (a: number, b: number) => MathUtils.lerp(a, b, MathUtils.smoothstep(share, start, end));
    const turns: Pose['turns'] = {};
    for (const bone of bones) {
      const [a, b] = [from[bone] ?? AT_REST, to[bone] ?? AT_REST];
      turns[bone] = [mix(a[0], b[0]), mix(a[1], b[1]), mix(a[2], b[2])];
    }
    return { lift: mix(fromLift, toLift), turns };
  }
  return { name, seconds, pose };
}
