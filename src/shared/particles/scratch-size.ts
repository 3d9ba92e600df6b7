/** Uses in a row that need little of an array, after which it is given back. Users of all sizes may take turns at one. */
const PATIENCE = 256;

/** Says when a scratch array must be made anew: when it is too short, or has been far too long for a while. */
export class ScratchSize {
  private smallUses = 0;

  mustChange(length: number, needed: number): boolean {
    this.smallUses = length > Math.max(needed * 4, 2 ** 12) ? this.smallUses + 1 : 0;
    return length < needed || this.smallUses > PATIENCE;
  }
}
