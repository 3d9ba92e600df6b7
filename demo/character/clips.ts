import { type Point, SIDES } from './skeleton.js';

const { sin, cos, max, PI } = Math;

export interface Pose {
  /** How far the hips are above their rest height. */
  lift: number;
  /** Euler angles by bone. A positive x swings a hanging limb backward. */
  turns: Record<string, Point>;
}

export interface Clip {
  name: string;
  seconds: number;
  /** The pose at an angle of the loop, from 0 to 2 pi. */
  pose(phase: number): Pose;
}

/** The clips play in place. These are the speeds, in metres a second, at which the feet keep pace with the ground. */
export const GROUND_SPEED = { Walk: 1.1, Run: 2.9 } as const;

export const CLIPS: readonly Clip[] = [
  { name: 'Walk', seconds: 1, pose: (phase) => stride(phase, 0) },
  { name: 'Idle', seconds: 3, pose: idle },
  { name: 'Run', seconds: 0.6, pose: (phase) => stride(phase, 1) },
  { name: 'Wave', seconds: 1.6, pose: wave },
];

/** Two steps. `haste` runs from 0 for a walk to 1 for a run. */
function stride(phase: number, haste: number): Pose {
  const by = (walking: number, running: number) => walking + (running - walking) * haste;
  const bounce = cos(2 * phase);
  const turns: Pose['turns'] = {
    Hips: [0, -0.12 * sin(phase), 0],
    Spine: [by(0.04, 0.28), 0.1 * sin(phase), 0.03 * cos(phase)],
    Chest: [0, 0.14 * sin(phase), 0],
    Head: [by(-0.04, -0.2) + 0.03 * bounce, -0.1 * sin(phase), -0.05 * cos(phase)],
    Antenna: [by(-0.1, -0.5) + 0.3 * sin(2 * phase), 0, 0.2 * cos(phase)],
    Scarf: [by(0.35, 1) + 0.12 * sin(2 * phase), 0, 0.15 * sin(phase)],
    ScarfTip: [0.15 - by(0.25, 0.5) * bounce, 0, 0],
  };
  for (const [side, x] of SIDES) {
    const ahead = x * sin(phase);
    const thigh = by(-0.12, -0.25) - by(0.48, 0.8) * ahead;
    // The knee folds while the leg swings forward.
    const knee = by(0.12, 0.4) + by(0.9, 1.4) * max(0, x * cos(phase + 0.45)) ** 2;
    turns[`Thigh${side}`] = [thigh, 0, 0];
    turns[`Shin${side}`] = [knee, 0, 0];
    turns[`Foot${side}`] = [-0.55 * (thigh + knee), 0, 0];
    turns[`Toe${side}`] = [-0.4 * max(0, -ahead), 0, 0];
    turns[`Arm${side}`] = [by(0.55, 0.9) * ahead, 0, x * by(0.12, 0.2)];
    turns[`Forearm${side}`] = [by(-0.4, -1.4) + 0.25 * ahead, 0, 0];
  }
  // A walker is highest over the standing leg, and a runner in flight between steps.
  return { lift: by(-0.018, -0.01) + by(0.022, -0.025) * bounce, turns };
}

function idle(phase: number): Pose {
  const breath = sin(2 * phase);
  const turns: Pose['turns'] = {
    Chest: [0.025 * breath, 0.08 * sin(phase), 0],
    Head: [-0.04 * breath, 0.45 * sin(phase), 0.08 * cos(phase)],
    Antenna: [0, 0, 0.18 * breath],
    Scarf: [0.1 + 0.05 * breath, 0, 0.08 * cos(phase)],
  };
  for (const [side, x] of SIDES) {
    turns[`Arm${side}`] = [0.04 * breath, 0, x * (0.13 + 0.02 * breath)];
    turns[`Forearm${side}`] = [-0.2, 0, 0];
  }
  return { lift: 0, turns };
}

function wave(phase: number): Pose {
  const swing = sin(3 * phase);
  const turns: Pose['turns'] = {
    ...idle(phase).turns,
    Spine: [0, 0, -0.1],
    Head: [-0.1, 0, -0.16 + 0.04 * swing],
    Antenna: [0, 0, -0.35 * swing],
    ShoulderR: [0, 0, -0.25],
    ArmR: [-0.3, 0, -PI / 2 - 0.1 * swing],
    ForearmR: [0, 0, -0.85 - 0.45 * swing],
    HandR: [0, 0, 0.3 * cos(3 * phase)],
  };
  return { lift: 0, turns };
}
