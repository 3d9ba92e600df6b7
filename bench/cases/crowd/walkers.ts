import { DT } from '../../harness/case.js';

/** What every contender simulates. A range is its least and its greatest value. */
export const WALK = {
  /** Half the side of the square that they are born in, in metres. */
  extent: 12,
  life: [4, 8],
  speed: [1, 3],
  /** Radians a second. */
  turn: [-0.5, 0.5],
  clips: ['Walk', 'Run'],
} as const;

export const VIEW: Record<'position' | 'target', [number, number, number]> = {
  position: [0, 10, 28],
  target: [0, 0, 0],
};

const between = ([least, most]: readonly [number, number]) => least + Math.random() * (most - least);

/** The peers' simulation: flat arrays, no trigonometry in a step, and the dead born again in place. */
export class Walkers {
  readonly ages: Float32Array;
  readonly clips: Uint8Array;
  private readonly lives: Float32Array;
  /** For each: metres a step, and the sine and cosine of its turn in a step. */
  private readonly gaits: Float32Array;

  /** `matrices` holds their places, and is the array that the peer draws from. */
  constructor(
    readonly count: number,
    private readonly matrices: Float32Array,
    private readonly onBirth?: (index: number, clip: number) => void,
  ) {
    this.ages = new Float32Array(count);
    this.clips = new Uint8Array(count);
    this.lives = new Float32Array(count);
    this.gaits = new Float32Array(count * 3);
    for (let index = 0; index < count; index++) {
      this.bear(index);
      this.ages[index] = Math.random() * this.lives[index];
    }
    // Until all have been born anew, and so have walked for as long as their ages say.
    for (let time = 0; time < WALK.life[1]; time += DT) this.step();
  }

  step(): void {
    const { count, ages, lives, gaits, matrices } = this;
    for (let index = 0; index < count; index++) {
      ages[index] += DT;
      if (ages[index] >= lives[index]) this.bear(index);
      const matrix = index * 16;
      const gait = index * 3;
      const x = matrices[matrix + 8] * gaits[gait + 2] + matrices[matrix + 10] * gaits[gait + 1];
      const z = matrices[matrix + 10] * gaits[gait + 2] - matrices[matrix + 8] * gaits[gait + 1];
      matrices[matrix] = matrices[matrix + 10] = z;
      matrices[matrix + 2] = -x;
      matrices[matrix + 8] = x;
      matrices[matrix + 12] += x * gaits[gait];
      matrices[matrix + 14] += z * gaits[gait];
    }
  }

  private bear(index: number): void {
    const { matrices, gaits } = this;
    const heading = Math.random() * 2 * Math.PI;
    const turn = between(WALK.turn) * DT;
    const matrix = index * 16;
    matrices[matrix + 5] = matrices[matrix + 15] = 1;
    matrices[matrix + 8] = Math.sin(heading);
    matrices[matrix + 10] = Math.cos(heading);
    matrices[matrix + 12] = (Math.random() * 2 - 1) * WALK.extent;
    matrices[matrix + 14] = (Math.random() * 2 - 1) * WALK.extent;
    gaits[index * 3] = between(WALK.speed) * DT;
    gaits[index * 3 + 1] = Math.sin(turn);
    gaits[index * 3 + 2] = Math.cos(turn);
    this.ages[index] = 0;
    this.lives[index] = between(WALK.life);
    this.clips[index] = Math.random() * WALK.clips.length;
    this.onBirth?.(index, this.clips[index]);
  }
}
