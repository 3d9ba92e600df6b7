import { defineLayout } from '../layout.js';
import type { BatchDescription } from '../meshes/mesh-records.js';
import { POINT } from './emitter-batch.js';

export const MESH_PARTICLES_PROXY = 'meshParticles';

/** In words. Quaternions are 16-bit, and the scale and the dynamic values are half floats. */
export const MESH_PARTICLE = defineLayout({
  point: POINT.stride,
  orientation: 2,
  previousOrientation: 2,
  /** The fourth half is the particle's random number. */
  scale: 2,
  dynamic: 2,
});

export interface MeshParticlesDescription extends BatchDescription {
  recordWords: number;
  /** Whether a scale can be negative. If not, the renderer need not read the records to find mirrored ones. */
  mayMirror: boolean;
}
