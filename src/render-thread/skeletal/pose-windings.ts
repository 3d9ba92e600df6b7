import type { RigGroups } from './rig-groups.js';

/** Which ways the poses of a batch wind. All poses whose scales are positive wind alike, so one of them is looked at. */
export class PoseWindings {
  /** Of all poses together, as of the last `update`. */
  readonly all: Uint8Array;
  private plain: Uint8Array | undefined;
  /** By row, for poses that may mirror. */
  private readonly others = new Map<number, Uint8Array>();

  constructor(private readonly rig: RigGroups) {
    this.all = rig.createWindings();
  }

  /** Takes the frames of a row, which start at `start`. */
  set(row: number, values: Float32Array, start: number, frameCount: number, mayMirror: boolean): void {
    const { rig, others } = this;
    if (mayMirror) {
      const windings = others.get(row)?.fill(0) ?? rig.createWindings();
      others.set(row, windings);
      rig.addWindings(windings, values, start, frameCount);
      return;
    }
    if (others.size > 0) others.delete(row);
    if (this.plain) return;
    this.plain = rig.createWindings();
    rig.addWindings(this.plain, values, start, frameCount);
  }

  delete(row: number): void {
    this.others.delete(row);
  }

  update(): void {
    const { all, plain } = this;
    if (plain) all.set(plain);
    else all.fill(0);
    for (const windings of this.others.values()) for (let at = 0; at < all.length; at++) all[at] |= windings[at];
  }
}
