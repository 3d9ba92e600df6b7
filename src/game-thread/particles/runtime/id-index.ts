import { ScratchSize } from '../../../shared/particles/scratch-size.js';
import { GOLDEN_STEP } from '../../values/random.js';

/** `version` goes up whenever they may have changed places. */
type Particles = { count: number; version: number; memory: { columns: { ids: Uint32Array } } };

const EMPTY = -1;
/** Building the table takes about as long as this many scans. */
const SCANS_BEFORE_TABLE = 16;

/** Finds particles by id. A few look-ups scan; more build a table, which serves until the particles next change. */
export class IdIndex {
  private table = new Int32Array(0);
  private readonly scratch = new ScratchSize();
  private shift = 0;
  private scans = 0;
  private emitter: Particles | undefined;
  private version = 0;

  find(id: number, emitter: Particles): number {
    const { count } = emitter;
    const { ids } = emitter.memory.columns;
    if (count === 0) return -1;
    if (emitter !== this.emitter || emitter.version !== this.version) this.scans = 0;
    this.emitter = emitter;
    this.version = emitter.version;
    if (++this.scans < SCANS_BEFORE_TABLE) return ids.lastIndexOf(id, count - 1);
    if (this.scans === SCANS_BEFORE_TABLE) this.build(ids, count);
    return this.table[this.slotOf(id, ids)];
  }

  private build(ids: Uint32Array, count: number): void {
    const bits = Math.ceil(Math.log2(count * 2));
    if (this.scratch.mustChange(this.table.length, 2 ** bits)) {
      this.table = new Int32Array(2 ** bits);
      this.shift = 32 - bits;
    }
    this.table.fill(EMPTY);
    for (let index = 0; index < count; index++) this.table[this.slotOf(ids[index], ids)] = index;
  }

  /** The slot that holds `id`, or the empty one where it would go. */
  private slotOf(id: number, ids: Uint32Array): number {
    const { table } = this;
    let slot = Math.imul(id, GOLDEN_STEP) >>> this.shift;
    while (table[slot] !== EMPTY && ids[table[slot]] !== id) slot = (slot + 1) & (table.length - 1);
    return slot;
  }
}
