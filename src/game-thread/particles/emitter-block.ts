import { defineLayout } from '../../shared/layout.js';
import { type Node, node } from './expression/node.js';

/** The head of an emitter's block of uniforms, in words. Its parameters, cursors and constants follow. */
export const BLOCK = defineLayout({
  columns: 1,
  columnBytes: 1,
  seed: 1,
  tick: 1,
  dt: 1,
  time: 1,
  stint: 1,
  /** Where the emitter is in its own timeline, for the values of spawn modules. */
  loopTime: 1,
  duration: 1,
  /** The births of one kernel call: the first id, when in the tick the first is born, and the time between them. */
  firstId: 1,
  birthStart: 1,
  birthStep: 1,
  /** Where the system was at the start and at the end of the tick, in the emitter's frame. */
  birthFrom: 3,
  birthTo: 3,
  /** For births from events: their records, the last one's index, and the share of an event that one birth takes. */
  events: 1,
  lastEvent: 1,
  eventsPerBirth: 1,
  /** Columns of the matrix into the emitter's frame: from the system's space, or for a local emitter from the world. */
  toFrame: 12,
  orientation: 4,
  scale: 1,
  systemVelocity: 3,
  origin: 3,
  bounds: 6,
  reach: 1,
});

/** In words. All are floats but the id. */
export const EVENT = defineLayout({ position: 3, velocity: 3, normal: 3, color: 4, size: 1, age: 1, id: 1 });

export type EventKind = 'birth' | 'death' | 'collision';

export const EVENT_KINDS: readonly EventKind[] = ['birth', 'death', 'collision'];

export function blockNodes(word: number, count = 1): Node[] {
  return Array.from({ length: count }, (_, index) => node('uniform', [], word + index));
}
