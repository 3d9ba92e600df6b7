import type { BatchDescription } from '../meshes/mesh-records.js';

/** `motion` carries a `MOTION` record. `frames` carries the frame of the last tick and then this one's. */
export const SKELETAL_MESH_CHANNELS = { motion: 0, frames: 1 } as const;

export interface SkeletalMeshDescription {
  /** The id of the model's proxy. */
  model: number;
  seed: number;
}

export interface SkeletalMeshMessage extends BatchDescription {
  shown: boolean;
}
