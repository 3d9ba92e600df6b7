import { defineLayout } from '../layout.js';
import type { BatchDescription } from '../meshes/mesh-records.js';
import { MOTION } from '../pose.js';

/** What the meshes of one batch have in common, each of which has a pose of its own. */
export interface PosedBatchDescription extends BatchDescription {
  /** What materials know its vertex factory as. */
  factory: 'mesh' | 'skinned';
  /** For nodes whose parts are not drawn with their own materials: an index into `materials`, or `HIDDEN_NODE`. */
  nodeSlots: [node: number, slot: number][];
}

export const HIDDEN_NODE = -1;

/**
 * In doubles. A record in the snapshot is followed by the frame of the last tick and then this one's, in floats. One in a
 * command has only the second. `mayMirror` is 0 if every scale of both frames is positive.
 */
export const POSED_MESH = defineLayout({ row: 1, motion: MOTION.stride, color: 4, seed: 1, mayMirror: 1 });

/** As for static meshes: one at rest is sent once, by command, and one that changes is in every snapshot's list. */
export const POSED_OPCODE = {
  /** `POSED_MESH` records. */
  rest: 0,
  /** Rows, as doubles. */
  remove: 1,
} as const;
