/**
 * Seconds after which `time` repeats. They are 1,130 turns of a circle to within 0.6 ms, so a sine of a rate in tenths
 * goes on unbroken, as does the fraction of a rate in hundredths. Twice as many still fit a float to a millisecond.
 */
export const TIME_LOOP = 7100;
/** `time` is the true one for as long as a float holds it to 4 ms. */
const LOOP_START = 9 * TIME_LOOP;

/** The whole part of a split time is a multiple of this, which a float holds exactly for 34 years. */
const SPLIT = 64;

/** The time as shaders get it. One float would move in steps of a quarter of a second after 30 days. */
export class ShaderClock {
  seconds = 0;
  /** The first loop is never repeated, so that what happens once after the start stays over. */
  readonly time = { value: 0 };
  /** The seconds, then the seconds over 2π, each as a whole part and a small rest. */
  readonly split = { value: [0, 0, 0, 0] };

  set(seconds: number): void {
    const { value } = this.split;
    const turns = seconds / (2 * Math.PI);
    this.seconds = seconds;
    this.time.value = seconds < LOOP_START ? seconds : TIME_LOOP + (seconds % TIME_LOOP);
    value[1] = seconds % SPLIT;
    value[0] = seconds - value[1];
    value[3] = turns % SPLIT;
    value[2] = turns - value[3];
  }
}
