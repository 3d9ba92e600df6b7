import { defineLayout } from '../../../shared/layout.js';
import { type Node, node } from '../../kernels/expression/node.js';

/** The head of an emitter's block of uniforms, in words. Its parameters, cursors and constants follow. */
export const BLOCK = defineLayout({
  columns: 1,
  columnBytes: 1,
  seed: 1,
  tick: 1,
  dt: 1,
  /** A clock has two words: its value, and what rounding took from that. */
  time: 2,
  /** The readings at the start and the end of the tick that ages go by. */
  ageClock: 2,
  /** How often the system has teleported or started again. */
  restarts: 1,
  /** Where the emitter is in its own timeline, for the values of spawn modules. */
  loopTime: 2,
  duration: 1,
  /** The births of one kernel call: the first id, when in the tick the first is born, and the time between them. */
  firstId: 1,
  birthStart: 1,
  birthStep: 1,
  /** Where the system was at the start and at the end of the tick, in the emitter's frame. */
  birthFrom: 3,
  birthTo: 3,
  /** Four times how far the middle of its path lies from the straight line. */
  bend: 3,
  /** Its scale and its factor on sizes at those times. */
  scaleFrom: 4,
  scaleTo: 4,
  /** The arc of quaternions that it turned along: the middle, the direction there, and the angle to either end. */
  turnMiddle: 4,
  turnTangent: 4,
  turnAngle: 1,
  /** For births from events: their records, the last one's index, and the share of an event that one birth takes. */
  events: 1,
  lastEvent: 1,
  eventsPerBirth: 1,
  /** Seconds from the end of the events' tick to the end of this one. */
  eventDelay: 1,
  /** Columns of the matrix into the emitter's frame: from the system's space, or for a local emitter from the world. */
  toFrame: 12,
  systemVelocity: 3,
  origin: 3,
  bounds: 6,
  reach: 1,
});

/** In words. All are floats but the id. `timeLeft` is the seconds from the event to the end of its tick. */
export const EVENT = defineLayout({
  position: 3,
  velocity: 3,
  normal: 3,
  color: 4,
  size: 1,
  age: 1,
  timeLeft: 1,
  id: 1,
});

export type EventKind = 'birth' | 'death' | 'collision';

export const EVENT_KINDS: readonly EventKind[] = ['birth', 'death', 'collision'];

export function blockNodes(word: number, count = 1): Node[] {
  return Array.from({ length: count }, (_, index) => node('uniform', [], word + index));
}

export function clockNode(word: number): Node {
  const [value, roundingError] = blockNodes(word, 2);
  return { ...value, roundingError };
}
