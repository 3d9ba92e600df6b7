import { ViewVolume } from './view-volume.js';

/**
 * A copy takes a coarser generated level only once it is this much further away than it need be, and a finer one at
 * once. So one that hovers about a limit does not flicker.
 */
export const HYSTERESIS = 1.1;

/** How one camera chooses among the LODs of one model. It goes by distance, so turning the camera changes none. */
export class LodChoice {
  volume = new ViewVolume();
  /** LOD i + 1 is drawn where `distanceTo` is more than a copy's `lodRadius` times limit i. */
  readonly limits: number[] = [];
  /** How many of the limits hold. With 0, every copy has LOD 0. */
  count = 0;

  /** For a file's own levels. */
  useSizes(volume: ViewVolume, lods: readonly { readonly screenSize: number }[]): void {
    this.volume = volume;
    this.count = lods.length - 1;
    for (let lod = 0; lod < this.count; lod++) this.limits[lod] = volume.magnification / lods[lod].screenSize;
  }

  /** For generated levels, whose `errors` are shares of the model's radius. */
  useErrors(volume: ViewVolume, errors: readonly number[]): void {
    this.volume = volume;
    this.count = volume.tolerance > 0 ? errors.length : 0;
    // The nearest point of a copy may be a whole radius nearer than its middle.
    const nearest = volume.perspective ? 1 : 0;
    for (let lod = 0; lod < this.count; lod++) {
      this.limits[lod] = nearest + (errors[lod] * volume.magnification) / (2 * volume.tolerance);
    }
  }

  /** To an orthographic camera, everything is 1 away. */
  distanceTo(x: number, y: number, z: number): number {
    return this.volume.perspective ? this.volume.distanceTo(x, y, z) : 1;
  }

  lodAt(distance: number, radius: number): number {
    const { limits, count } = this;
    let lod = 0;
    while (lod < count && distance > radius * limits[lod]) lod++;
    return lod;
  }

  /** For a copy whose LOD was `last`: it takes a coarser one only from `hysteresis` times that one's limit. */
  lodAfter(last: number, distance: number, radius: number, hysteresis: number): number {
    const lod = this.lodAt(distance, radius);
    return lod > last && distance <= radius * this.limits[lod - 1] * hysteresis ? lod - 1 : lod;
  }

  /** The LOD of a copy of `radius` that lies `further` behind a point, or before it if that is negative. */
  lodNear({ x, y, z }: { x: number; y: number; z: number }, further: number, radius: number): number {
    if (this.count === 0) return 0;
    return this.lodAt(this.volume.perspective ? Math.max(this.volume.distanceTo(x, y, z) + further, 0) : 1, radius);
  }
}
