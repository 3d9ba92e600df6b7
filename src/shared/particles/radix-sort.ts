import { ScratchSize } from './scratch-size.js';

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;

/** A stable sort of indices by integer keys, in linear time. It allocates only when the count changes much. */
export class RadixSort {
  /** Fill in one for each index. */
  keys = new Uint32Array(0);
  /** The indices, in order. It has room for a few more, so that it can be uploaded in whole texels. */
  order = new Uint32Array(0);
  private spare = new Uint32Array(0);
  private readonly starts = new Uint32Array(DIGITS);
  private readonly scratch = new ScratchSize();
  private count = 0;

  /** Starts over with the indices from 0 up to `count`. */
  reset(count: number): void {
    if (this.scratch.mustChange(this.order.length, count + 4)) {
      const length = Math.ceil(count * 1.5) + 4;
      this.keys = new Uint32Array(length);
      this.order = new Uint32Array(length);
      this.spare = new Uint32Array(length);
    }
    this.count = count;
    const { order } = this;
    for (let index = 0; index < count; index++) order[index] = index;
  }

  /** Orders by `keys`, none of which is above `greatest`. Equal keys keep the order of the sort before. */
  sort(greatest: number): void {
    const { keys, starts, count } = this;
    const bits = 32 - Math.clz32(greatest);
    // Few items are sorted by narrow digits, so that clearing the counts does not outweigh the work.
    const passes = Math.ceil(bits / Math.min(Math.max(32 - Math.clz32(count), 4), DIGIT_BITS));
    const width = Math.ceil(bits / passes);
    const mask = 2 ** width - 1;
    for (let pass = 0, shift = 0; pass < passes; pass++, shift += width) {
      const { order, spare } = this;
      starts.fill(0, 0, mask + 1);
      for (let index = 0; index < count; index++) starts[(keys[index] >>> shift) & mask]++;
      for (let digit = 0, sum = 0; digit <= mask; digit++) {
        const size = starts[digit];
        starts[digit] = sum;
        sum += size;
      }
      for (let place = 0; place < count; place++) {
        const index = order[place];
        spare[starts[(keys[index] >>> shift) & mask]++] = index;
      }
      this.order = spare;
      this.spare = order;
    }
  }
}
