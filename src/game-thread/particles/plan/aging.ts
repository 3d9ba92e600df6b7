// Adding the step to a 32-bit age rounds the same way in every tick: it runs 5% fast after five hours, and later stops.
// So an age goes by a short clock that all particles share. Taking off its reading gives the age at the end of the
// clock's period, which is the same float in each tick of that period, and so no error adds up.

import type { Node } from '../../kernels/expression/node.js';
import { Float } from '../../kernels/expression/values.js';
import { BLOCK } from '../effect/emitter-block.js';
import type { EmitterModules } from '../effect/emitter-modules.js';
import { Variation } from '../effect/inputs.js';
import { blockFloat } from '../effect/module-context.js';

/** In seconds. Ages stay right while their last bit is worth no more than this, which is for two years. */
const PERIOD = 4;
/** Up to this many seconds, an age by itself is fine enough for any animation. */
const BRIEF_LIFE = 1000;

/** Added to a newborn's age, so that a life of a whole number of ticks ends in its last one however it rounds. */
export const AGE_MARGIN = 1e-6;

/** Writes the shared clock for the tick that ends at `time`. */
export function writeAgeClock(floats: Float32Array, { time, dt }: { time: number; dt: number }): void {
  const end = (time % PERIOD) - PERIOD;
  floats[BLOCK.ageClock] = end - dt;
  floats[BLOCK.ageClock + 1] = end;
}

/** An age, a tick later. */
export function nextAge(age: Float): Float {
  return age.sub(blockFloat(BLOCK.ageClock)).add(blockFloat(BLOCK.ageClock + 1));
}

/** What rounding took from an age, at the start of the tick or at its end. */
export function ageError(word: Node, atStart: boolean): Node {
  const [age, clock] = [new Float([word]), blockFloat(BLOCK.ageClock + (atStart ? 0 : 1))];
  return clock.sub(age.sub(age.sub(clock))).nodes[0];
}

/** Whether an emitter's particles may live so long that what goes by their age needs more than 32 bits. */
export function livesLong({ init }: EmitterModules): boolean {
  const seconds = init.findLast(({ name }) => name === 'lifetime')?.settings.value;
  const ends = seconds instanceof Variation && seconds.kind !== 'parameter' ? seconds.keys : [seconds];
  return !ends.every((end) => typeof end === 'number' && end <= BRIEF_LIFE);
}
