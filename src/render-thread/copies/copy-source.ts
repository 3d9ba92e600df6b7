import { Box3, Vector3 } from 'three';
import { defineLayout } from '../../shared/layout.js';
import { SPHERE } from '../../shared/meshes/sphere.js';
import type { LodChoice } from './lod-choice.js';
import type { RunList } from './run-list.js';
import type { ViewVolume } from './view-volume.js';

/** Bits that say which ways some triangles wind. */
export const UNMIRRORED = 1;
export const MIRRORED = 2;
export const BOTH_WINDINGS = UNMIRRORED | MIRRORED;

/** In doubles: all that culling, sorting and the choice of LOD need of one copy. It starts with a `SPHERE`. */
export const COPY_BOUNDS = defineLayout({ sphere: SPHERE.stride, lodRadius: 1, mirrored: 1, index: 1 });

/** The most copies whose bounds are read at once. */
export const BOUNDS_CHUNK = 256;

/** What one camera asks of a source that selects its own copies. */
export interface Selection {
  volume: ViewVolume;
  /** The viewer's choice, and a light's own. */
  choices: readonly LodChoice[];
  /** Added to every radius. */
  margin: number;
  /** How much further than the viewer's limit a copy must be to take a coarser LOD than its last. */
  hysteresis: number;
  /** By `listIndex`. */
  lists: readonly RunList[];
}

/** The copies of one model, as a proxy keeps them. A copy's index is that of its record on the GPU. */
export interface CopySource {
  readonly pages: readonly CopyPage[];
  /** Writes the copy's `POSE`, or returns false if it is hidden. */
  readPose(index: number, pose: Float64Array): boolean;
  /** For poses in frames of their own: takes the `SPHERE` at `at` out of a copy's frame, and says whether that mirrors. */
  leaveFrame?(index: number, sphere: Float64Array, at: number): boolean;
  /** If faster than poses: writes `COPY_BOUNDS` for `count` of a page's copies, `step` apart. Returns how many show. */
  readBounds?(page: CopyPage, start: number, count: number, step: number, bounds: Float64Array): number;
  /**
   * If faster still: culls the copies of a page that has one winding and needs no order, and lists each at the coarser
   * of the LODs that the two choices give it. Returns false to leave the page to the selector.
   */
  select?(page: CopyPage, selection: Selection): boolean;
  /** Called before each camera's selection, whether or not that comes to `select`. */
  beforeSelect?(volume: ViewVolume): void;
  /** Called before each draw. */
  beforeDraw?(): void;
}

const centres = new Box3();
const point = new Vector3();

/** Copies that are culled as one, and given one LOD where that is exact. */
export class CopyPage {
  count = 0;
  /** The copies' indices, if they do not simply count up from `first`. */
  indices: Uint32Array | undefined = undefined;
  /** `UNMIRRORED`, `MIRRORED`, both, or 0 if every copy is hidden. */
  windings = 0;
  /** `stale` bounds are measured when they are next needed. `unknown` ones are not worth measuring. */
  bounds: 'stale' | 'measured' | 'unknown' = 'stale';
  /** The copies' centres lie within `spread` of this, and the whole copies within `reach`. */
  readonly centre = new Vector3();
  spread = 0;
  reach = 0;
  leastLodRadius = 0;
  greatestLodRadius = Infinity;
  /** Whether only the GPU has its copies. It is then drawn whole and in its own order, at the LOD of its nearest point. */
  unreadable = false;
  /** Its copies' `COPY_BOUNDS`, kept from the second reading after a `measure`, or else which reading comes next. */
  kept: Float64Array | 'first' | 'second' | undefined = undefined;
  /** Each copy's last LOD, unless it has `indices`. */
  lods: Uint8Array | undefined = undefined;

  constructor(public first: number) {}

  indexAt(place: number): number {
    return this.indices ? this.indices[this.first + place] : this.first + place;
  }

  /** Takes the `COPY_BOUNDS` of all its shown copies. */
  measure(bounds: Float64Array, count: number): void {
    let radius = 0;
    let least = Infinity;
    let greatest = 0;
    centres.makeEmpty();
    for (let at = 0; at < count * COPY_BOUNDS.stride; at += COPY_BOUNDS.stride) {
      centres.expandByPoint(point.set(bounds[at + SPHERE.x], bounds[at + SPHERE.y], bounds[at + SPHERE.z]));
      radius = Math.max(radius, bounds[at + SPHERE.radius]);
      least = Math.min(least, bounds[at + COPY_BOUNDS.lodRadius]);
      greatest = Math.max(greatest, bounds[at + COPY_BOUNDS.lodRadius]);
    }
    centres.getCenter(this.centre);
    this.spread = centres.getSize(point).length() / 2;
    this.reach = this.spread + radius;
    this.leastLodRadius = least;
    this.greatestLodRadius = greatest;
    this.bounds = 'measured';
    this.kept = 'first';
  }
}
