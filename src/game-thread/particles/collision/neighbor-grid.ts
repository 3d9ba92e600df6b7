import { checkNumber, POSITIVE } from '../../../shared/check.js';
import { ScratchSize } from '../../../shared/particles/scratch-size.js';
import { GOLDEN_STEP } from '../../values/random.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import type { ParticleColumns } from '../effect/particle-columns.js';

/** A search for pairs tests no more than this many in a row of three cells, so a pile costs no more than a crowd. */
const MOST_PER_ROW = 96;
/** Of the nine rows round a point. */
const MIDDLE_ROW = 4;

/**
 * Finds the particles near a point. Build it from an emitter's columns, then ask as often as you like.
 *
 * @example
 * const { columns, count } = horde.emitter();
 * const near = new NeighborGrid();
 * near.build(columns, count, 1);
 * for (let n = near.find(0, 0, 0) - 1; n >= 0; n--) columns.kill(near.found[n]);
 */
export class NeighborGrid {
  /** The indices that the last `find` gave. `build` may replace the array. */
  found = new Uint32Array(0);
  /** Particle indices, cell by cell. A particle's place is its position in this list. */
  order = new Uint32Array(0);
  /** @internal By place: x, y and z, then the row of cells, since two rows may share a bucket. */
  points = new Float32Array(0);
  private rows = new Int32Array(0);
  private buckets = new Uint32Array(0);
  private starts = new Uint32Array(0);
  private readonly scratch = new ScratchSize();
  private mask = 0;
  private radius = 1;
  /** The layers of cells that hold anything. A crowd on the ground has one. */
  private lowest = 0;
  private highest = -1;

  build(columns: ParticleColumns, count: number, radius: number): void {
    this.radius = checkNumber('the radius of a neighbour query', radius, POSITIVE);
    const [x, y, z] = columns.get(ATTRIBUTES.position);
    checkNumber('the count of a neighbour query', count, { integer: true, min: 0, max: x.length });
    const size = 2 ** Math.ceil(Math.log2(count * 2 + 16));
    if (this.scratch.mustChange(this.starts.length, size + 4)) {
      this.found = new Uint32Array(size / 2);
      this.starts = new Uint32Array(size + 4);
      this.buckets = new Uint32Array(size / 2);
      this.order = new Uint32Array(size / 2);
      this.points = new Float32Array((size / 2) * 4);
      this.rows = new Int32Array(this.points.buffer);
    }
    this.mask = size - 1;
    const { starts, buckets, order, points, rows } = this;
    starts.fill(0, 0, size + 4);
    this.lowest = Infinity;
    this.highest = -Infinity;
    for (let index = 0; index < count; index++) {
      const layer = Math.floor(y[index] / radius);
      this.lowest = Math.min(this.lowest, layer);
      this.highest = Math.max(this.highest, layer);
      buckets[index] = this.bucketOf(Math.floor(x[index] / radius), rowOf(layer, Math.floor(z[index] / radius)));
      starts[buckets[index] + 2]++;
    }
    for (let bucket = 2; bucket < size + 4; bucket++) starts[bucket] += starts[bucket - 1];
    for (let index = 0; index < count; index++) {
      const place = starts[buckets[index] + 1]++;
      order[place] = index;
      points[place * 4] = x[index];
      points[place * 4 + 1] = y[index];
      points[place * 4 + 2] = z[index];
      rows[place * 4 + 3] = rowOf(Math.floor(y[index] / radius), Math.floor(z[index] / radius));
    }
  }

  /** Lists in `found` the particles within the radius of a point, and returns how many. */
  find(x: number, y: number, z: number): number {
    const { found, order } = this;
    const count = this.search(x, y, z, -1);
    for (let next = 0; next < count; next++) found[next] = order[found[next]];
    return count;
  }

  /** @internal Lists the places of about half of a place's neighbours, so that all places give each pair once. */
  findPairs(place: number): number {
    const { points } = this;
    return this.search(points[place * 4], points[place * 4 + 1], points[place * 4 + 2], place);
  }

  /** With a place of its `own`, it tests only later places in the middle row, and the four rows after that. */
  private search(x: number, y: number, z: number, own: number): number {
    const { starts, points, rows, found, radius, mask } = this;
    const column = Math.floor(x / radius);
    const layer = Math.floor(y / radius);
    const depth = Math.floor(z / radius);
    const reach = radius * radius;
    const total = starts[mask + 1];
    const most = own < 0 ? total : MOST_PER_ROW;
    let count = 0;
    for (let step = own < 0 ? 0 : MIDDLE_ROW; step < 9; step++) {
      const cellY = layer - 1 + ((step / 3) | 0);
      if (cellY < this.lowest || cellY > this.highest) continue;
      const row = rowOf(cellY, depth - 1 + (step % 3));
      const first = this.bucketOf(column - 1, row);
      // The three buckets follow one another, round the end of the table if need be.
      const end = (first + 2 > mask ? total + starts[(first + 3) & mask] : starts[first + 3]) | 0;
      let place = starts[first] | 0;
      if (own >= 0 && step === MIDDLE_ROW) place = (own < place ? own + total : own) + 1;
      // In a pile each tests another part, or a few would be pushed by all.
      else if (own > 0 && end - place > MOST_PER_ROW) place += own % (end - place - MOST_PER_ROW + 1);
      for (let left = Math.min(end - place, most); left > 0; left--, place++) {
        if (place >= total) place -= total;
        const at = place << 2;
        const awayX = x - points[at];
        const awayY = y - points[at + 1];
        const awayZ = z - points[at + 2];
        // Written whether or not it counts, because a branch here could not be predicted.
        found[count] = place;
        count += +(awayX * awayX + awayY * awayY + awayZ * awayZ <= reach) & +(rows[at + 3] === row);
      }
    }
    return count;
  }

  /** Cells that follow one another along X get buckets that do too. */
  private bucketOf(column: number, row: number): number {
    return ((column | 0) + (Math.imul(row, GOLDEN_STEP) >>> 8)) & this.mask;
  }
}

function rowOf(y: number, z: number): number {
  return ((y << 16) + (z | 0)) | 0;
}
