import { GROUND_SPEED } from '../character/index.js';

/** An attack's clip, and the seconds into it at which the blow lands. */
export interface Attack {
  clip: string;
  lands: number;
}

/** What a character's file calls the things that the game needs. Any model that has them can play. */
export interface Rig {
  /** The bone above which attacks take over from the legs' clips. */
  waist: string;
  head: string;
  helmet: string;
  /** Nodes that nobody shows. */
  unused: string[];
  /** Each lies along its node's +Y. */
  weapons: Record<'light' | 'heavy', Attack & { node: string; label: string; length: number }>;
  clips: Record<'idle' | 'walk' | 'run' | 'flinch' | 'fall', string>;
  /** Metres a second at which the feet keep pace with the ground. */
  groundSpeed: Record<'walk' | 'run', number>;
  /** Seconds into the run at which a foot comes down. */
  footfalls: number[];
}

export const ROBOT: Rig = {
  waist: 'Spine',
  head: 'Head',
  helmet: 'Helmet',
  unused: [],
  weapons: {
    light: { node: 'Sword', label: 'Sword', length: 1, clip: 'Slash', lands: 0.23 },
    heavy: { node: 'Hammer', label: 'Hammer', length: 0.85, clip: 'Smash', lands: 0.53 },
  },
  clips: { idle: 'Idle', walk: 'Walk', run: 'Run', flinch: 'Flinch', fall: 'Fall' },
  groundSpeed: { walk: GROUND_SPEED.Walk, run: GROUND_SPEED.Run },
  footfalls: [0.2, 0.5],
};
