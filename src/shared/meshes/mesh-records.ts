import { defineLayout } from '../layout.js';
import { MOTION, POSE } from '../pose.js';

/** What all the copies in a batch have in common. */
export interface BatchDescription {
  /** The id of the model's proxy. */
  model: number;
  /** For each of the model's materials, the id of the one to draw with. */
  materials: number[];
  /** For each of them, whether it blends, so that the order of copies shows. */
  blends: boolean[];
  /** The model's bounding sphere, as `SPHERE`. */
  sphere: number[];
  boundsMargin: number;
  castShadow: boolean;
  receiveShadow: boolean;
  /** The id of the paint's proxy, for a painted mesh. */
  paint?: number;
  /** How the copies were drawn before. They stay so until the shaders of this style are ready. */
  former?: Pick<BatchDescription, 'materials' | 'castShadow'>;
}

/**
 * A mesh at rest is sent once, by command, and stays until it is removed. A mesh that moves is in every snapshot's list
 * instead. A frame shows one tick's commands and records together, so a mesh is never in both or in neither.
 */
export const MESH_OPCODE = {
  /** `RESTING_MESH` records. */
  add: 0,
  /** Slots, as doubles. */
  remove: 1,
} as const;

/** In doubles. */
export const MESH_SURFACE = defineLayout({ color: 4, roughness: 1, metalness: 1, seed: 1 });

/** In doubles. */
export const RESTING_MESH = defineLayout({ slot: 1, pose: POSE.stride, surface: MESH_SURFACE.stride });

/** In doubles. */
export const MOVING_MESH = defineLayout({ motion: MOTION.stride, surface: MESH_SURFACE.stride });
