import { MEASURE, WINDOW } from '../../../../shared/particles/gpu/effect.js';

/** Particles are taken to speed up by no more than this between two measurements, in metres a second squared. */
const ACCELERATION = 30;

/** Where the GPU last found an emitter's particles, and how far they may have gone since. */
export class MeasuredBounds {
  /** The last step in which particles may have appeared anywhere. */
  disturbedAt = 0;
  private measuredAt = -1;
  private reach = 0;
  private speed = 0;
  /** How far the system has moved in all, and had at the last two measurements. The older is on the safe side. */
  private readonly travel = [0, 0, 0];

  /** `box` is the least and the greatest x, y and z. */
  constructor(private readonly box: Float64Array) {
    this.clear();
  }

  /** Takes the `MEASURE` at `at`. */
  take(values: Float64Array, at: number, step: number): void {
    if (values[at + MEASURE.count] === 0) {
      this.clear();
      return;
    }
    this.measuredAt = step;
    this.reach = values[at + MEASURE.reach];
    this.speed = values[at + MEASURE.speed];
    this.travel.copyWithin(1, 0);
    for (let axis = 0; axis < 3; axis++) {
      this.box[axis] = values[at + MEASURE.min + axis] - this.reach;
      this.box[axis + 3] = values[at + MEASURE.max + axis] + this.reach;
    }
  }

  shift(originShift: readonly number[]): void {
    for (let side = 0; side < 6; side++) this.box[side] -= originShift[side % 3];
  }

  clear(): void {
    this.measuredAt = -1;
    this.box.fill(Infinity, 0, 3).fill(-Infinity, 3);
  }

  /** Writes its part of the `WINDOW` at `at`. */
  write(floats: Float32Array, at: number, step: { number: number; dt: number; frame: { distance: number } }): void {
    const { box, travel } = this;
    const known = this.measuredAt >= 0;
    let square = 0;
    for (let axis = 0; axis < 3; axis++) {
      floats[at + WINDOW.center + axis] = known ? (box[axis] + box[axis + 3]) / 2 : 0;
      floats[at + WINDOW.extent + axis] = known ? (box[axis + 3] - box[axis]) / 2 : Infinity;
      square += floats[at + WINDOW.extent + axis] ** 2;
    }
    travel[0] += step.frame.distance;
    const radius = Math.sqrt(square);
    const seconds = (step.number - this.measuredAt + 1) * step.dt;
    // The radius stands for modules that move particles and leave their velocity alone.
    const drift = (this.speed + radius + (ACCELERATION / 2) * seconds) * seconds + travel[0] - travel[2];
    floats[at + WINDOW.reach] = known ? this.reach : Infinity;
    floats[at + WINDOW.margin] = known && this.measuredAt >= this.disturbedAt ? drift : Infinity;
  }
}
