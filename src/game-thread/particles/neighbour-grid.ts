import { checkNumber, POSITIVE } from '../../shared/check.js';
import { ATTRIBUTES } from './attributes.js';
import type { ParticleColumns } from './particle-columns.js';

/** A query takes no more than this many from a row of cells, so a pile costs no more than a crowd. */
const MOST_PER_ROW = 48;

/**
 * Finds the particles near a point. Build it from an emitter's columns, then ask as often as you like.
 *
 * @example
 * grid.build(columns, count, 1);
 * for (let n = grid.find(x, y, z) - 1; n >= 0; n--) touch(grid.found[n]);
 */
export class NeighbourGrid {
  /** The indices that the last `find` gave. */
  readonly found = new Uint32Array(9 * MOST_PER_ROW);
  /** Particle indices, cell by cell. Visiting them in this order keeps their neighbours in the cache. */
  order = new Uint32Array(0);
  /** Their positions, in the same order. */
  private points = new Float32Array(0);
  private buckets = new Uint32Array(0);
  private starts = new Uint32Array(0);
  private mask = 0;
  private radius = 1;
  /** The layers of cells that hold anything. A crowd on the ground has one. */
  private lowest = 0;
  private highest = -1;

  build(columns: ParticleColumns, count: number, radius: number): void {
    this.radius = checkNumber('the radius of a neighbour query', radius, POSITIVE);
    const size = 2 ** Math.ceil(Math.log2(count * 2 + 16));
    if (this.starts.length < size + 4) {
      this.starts = new Uint32Array(size + 4);
      this.buckets = new Uint32Array(size / 2);
      this.order = new Uint32Array(size / 2);
      this.points = new Float32Array((size / 2) * 3);
    }
    this.mask = size - 1;
    const { starts, buckets, order, points } = this;
    const [x, y, z] = columns.get(ATTRIBUTES.position);
    starts.fill(0, 0, size + 4);
    this.lowest = Infinity;
    this.highest = -Infinity;
    for (let index = 0; index < count; index++) {
      const layer = Math.floor(y[index] / radius);
      this.lowest = Math.min(this.lowest, layer);
      this.highest = Math.max(this.highest, layer);
      buckets[index] = this.bucketOf(Math.floor(x[index] / radius), layer, Math.floor(z[index] / radius));
      starts[buckets[index] + 2]++;
    }
    for (let bucket = 2; bucket < size + 4; bucket++) starts[bucket] += starts[bucket - 1];
    for (let index = 0; index < count; index++) {
      const place = starts[buckets[index] + 1]++;
      order[place] = index;
      points[place * 3] = x[index];
      points[place * 3 + 1] = y[index];
      points[place * 3 + 2] = z[index];
    }
  }

  /** Lists in `found` the particles within the radius of a point, and returns how many. In a dense pile, only some. */
  find(x: number, y: number, z: number): number {
    const { starts, order, points, found, radius, mask } = this;
    const column = Math.floor(x / radius);
    const layer = Math.floor(y / radius);
    const row = Math.floor(z / radius);
    const top = Math.min(layer + 1, this.highest);
    let count = 0;
    for (let cellY = Math.max(layer - 1, this.lowest), layers = 3; cellY <= top && layers > 0; cellY++, layers--) {
      for (let offset = -1; offset <= 1; offset++) {
        const first = this.bucketOf(column - 1, cellY, row + offset);
        let budget = MOST_PER_ROW;
        for (let step = 0; step < 3; step++) {
          const bucket = (first + step) & mask;
          const end = starts[bucket + 1];
          for (let place = starts[bucket]; place < end && budget > 0; place++) {
            const otherY = points[place * 3 + 1];
            const otherZ = points[place * 3 + 2];
            if ((points[place * 3] - x) ** 2 + (otherY - y) ** 2 + (otherZ - z) ** 2 > radius * radius) continue;
            // Two rows may share a bucket, and a particle counts only in its own.
            if (Math.floor(otherY / radius) !== cellY || Math.floor(otherZ / radius) !== row + offset) continue;
            found[count++] = order[place];
            budget--;
          }
        }
      }
    }
    return count;
  }

  /** Cells that follow one another along X get buckets that do too. */
  private bucketOf(x: number, y: number, z: number): number {
    return ((x | 0) + (Math.imul(Math.imul(y, 0x0100_0193) ^ z, 0x9e37_79b9) >>> 8)) & this.mask;
  }
}
