import { Box3, Vector3 } from 'three';
import { placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';

/** Bits that say which ways a page's copies wind. */
export const UNMIRRORED = 1;
export const MIRRORED = 2;

/** Copies of one model, as a batch's proxy keeps them. A copy's index is that of its record on the GPU. */
export interface CopySource {
  readonly pages: readonly CopyPage[];
  /** Writes the copy's `POSE`, or returns false if it is hidden. */
  readPose(index: number, pose: Float64Array): boolean;
}

const pose = new Float64Array(POSE.stride);
const sphere = new Float64Array(SPHERE.stride);
const centres = new Box3();
const point = new Vector3();

/** A run of copies that is culled as one, and given one LOD where that is exact. */
export class CopyPage {
  count = 0;
  /** `UNMIRRORED`, `MIRRORED`, both, or 0 if every copy is hidden. */
  windings = 0;
  /** `stale` bounds are measured when they are next needed. `unknown` ones are not worth measuring. */
  bounds: 'stale' | 'measured' | 'unknown' = 'stale';
  /** The centres of the copies' spheres lie within `spread` of this. */
  readonly centre = new Vector3();
  spread = 0;
  leastRadius = 0;
  greatestRadius = 0;

  constructor(public first: number) {}

  measure(source: CopySource, modelSphere: ArrayLike<number>): void {
    let least = Infinity;
    let greatest = 0;
    centres.makeEmpty();
    for (let index = this.first; index < this.first + this.count; index++) {
      if (!source.readPose(index, pose)) continue;
      placeSphere(modelSphere, pose, sphere);
      centres.expandByPoint(point.set(sphere[SPHERE.x], sphere[SPHERE.y], sphere[SPHERE.z]));
      least = Math.min(least, sphere[SPHERE.radius]);
      greatest = Math.max(greatest, sphere[SPHERE.radius]);
    }
    centres.getCenter(this.centre);
    this.spread = centres.getSize(point).length() / 2;
    this.leastRadius = least;
    this.greatestRadius = greatest;
    this.bounds = 'measured';
  }
}
