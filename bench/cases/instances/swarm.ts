import { DT } from '../../harness/case.js';

export const BOX_SIZE = 0.05;

/** Poses on a turning disc. Every contender gets them as these arrays, worked out outside the timer. */
export class Swarm {
  readonly positions: Float32Array;
  readonly quaternions: Float32Array;

  constructor(private readonly size: number) {
    this.positions = new Float32Array(size * 3);
    this.quaternions = new Float32Array(size * 4);
    this.step(0);
  }

  step(frame: number): void {
    const { size, positions, quaternions } = this;
    for (let index = 0; index < size; index++) {
      const radius = 4 * Math.sqrt(index / size);
      const angle = index * 2.4 + frame * DT;
      positions[index * 3] = radius * Math.cos(angle);
      positions[index * 3 + 1] = radius * Math.sin(angle) + 1;
      quaternions[index * 4 + 2] = Math.sin(angle / 2);
      quaternions[index * 4 + 3] = Math.cos(angle / 2);
    }
  }
}
