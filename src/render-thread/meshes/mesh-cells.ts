import { RESTING_MESH } from '../../shared/meshes/mesh-records.js';
import { POSE } from '../../shared/pose.js';
import type { CopyPage } from '../copies/copy-source.js';
import { MESH_RECORD, type MeshPool, PAGE_RECORDS } from './mesh-pool.js';

/** A page, and the stretch of the Z-order curve that it holds: from `start` up to the next cell's. */
interface Cell {
  readonly page: CopyPage;
  readonly start: Float32Array;
  /** The slot of each record's mesh. */
  slots: number[];
}

/** Two neighbours that hold no more than this between them become one, so that few meshes never keep many pages. */
const MERGED_RECORDS = PAGE_RECORDS / 4;

const sought = new Float32Array(3);

/**
 * Keeps meshes at rest in pages of near neighbours, so that pages can be culled. It is a B-tree of one level over a
 * Z-order curve: that needs no cell size and no world bounds, suits any density, and is never rebuilt.
 */
export class MeshCells {
  readonly cells: Cell[] = [];
  private readonly cellBySlot = new Map<number, Cell>();

  /** All its meshes wind one way, so that no page has to be split between two draws. */
  constructor(
    private readonly pool: MeshPool,
    private readonly winding: number,
  ) {}

  /** Takes the `RESTING_MESH` record in `values`. */
  insert(values: Float64Array): void {
    const { cells, pool } = this;
    const slot = values[RESTING_MESH.slot];
    for (let axis = 0; axis < 3; axis++) sought[axis] = Math.floor(values[RESTING_MESH.pose + POSE.position + axis]);
    if (cells.length === 0) cells.push(this.createCell(sought));
    let position = this.find();
    if (cells[position].page.count === PAGE_RECORDS) {
      this.split(position);
      position = this.find();
    }
    const { page, slots } = cells[position];
    pool.write(page.first + page.count, values, RESTING_MESH.pose, values, RESTING_MESH.surface);
    page.count = slots.push(slot);
    this.cellBySlot.set(slot, cells[position]);
    pool.touch(page);
  }

  /** Takes a slot's mesh out, if it is here. */
  remove(slot: number): void {
    const cell = this.cellBySlot.get(slot);
    if (!cell) return;
    const { page, slots } = cell;
    const hole = slots.indexOf(slot);
    this.cellBySlot.delete(slot);
    slots[hole] = slots[--page.count];
    slots.pop();
    this.pool.move(page.first + page.count, page.first + hole);
    this.pool.touch(page);
    // Only now and then, because finding the cell is a scan.
    if (page.count > MERGED_RECORDS / 2 || page.count & (page.count - 1)) return;
    const position = this.cells.indexOf(cell);
    const fits = (other: Cell | undefined) => other && other.page.count + page.count <= MERGED_RECORDS;
    if (page.count === 0) this.drop(position);
    else if (fits(this.cells[position - 1])) this.merge(position - 1);
    else if (fits(this.cells[position + 1])) this.merge(position);
  }

  dispose(): void {
    for (const { page } of this.cells) this.pool.givePage(page);
  }

  /** The last cell that starts at or before `sought`. The first takes all that comes before it too. */
  private find(): number {
    const { cells } = this;
    let low = 0;
    for (let high = cells.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (compare(cells[middle].start, 0, sought, 0) <= 0) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /** Cuts a full cell where the curve makes its longest jump, so that both halves are compact. */
  private split(position: number): void {
    const { pool, cells } = this;
    const lower = cells[position];
    const { first } = lower.page;
    const { slots } = lower;
    const records = pool.f32.slice(first * MESH_RECORD.stride, (first + PAGE_RECORDS) * MESH_RECORD.stride);
    const keyOf = (index: number) => index * MESH_RECORD.stride + MESH_RECORD.metres;
    const order = [...slots.keys()].sort((one, other) => compare(records, keyOf(one), records, keyOf(other)));
    const jumpAt = (cut: number) => Math.abs(compare(records, keyOf(order[cut - 1]), records, keyOf(order[cut])));
    let cut = PAGE_RECORDS / 2;
    for (let other = PAGE_RECORDS / 4; other <= (PAGE_RECORDS * 3) / 4; other++) {
      if (jumpAt(other) > jumpAt(cut)) cut = other;
    }
    const upper = this.createCell(records.subarray(keyOf(order[cut])));
    cells.splice(position + 1, 0, upper);
    lower.slots = [];
    for (const [rank, index] of order.entries()) {
      const cell = rank < cut ? lower : upper;
      const to = (cell.page.first + cell.slots.length) * MESH_RECORD.stride;
      for (let field = 0; field < MESH_RECORD.stride; field++)
        pool.f32[to + field] = records[index * MESH_RECORD.stride + field];
      cell.page.count = cell.slots.push(slots[index]);
      this.cellBySlot.set(slots[index], cell);
    }
    pool.touch(lower.page);
    pool.touch(upper.page);
  }

  /** Has a cell take in the next. */
  private merge(position: number): void {
    const [lower, upper] = this.cells.slice(position, position + 2);
    for (const [index, slot] of upper.slots.entries()) {
      this.pool.move(upper.page.first + index, lower.page.first + lower.page.count);
      lower.page.count = lower.slots.push(slot);
      this.cellBySlot.set(slot, lower);
    }
    this.pool.touch(lower.page);
    this.drop(position + 1);
  }

  private drop(position: number): void {
    this.pool.givePage(this.cells.splice(position, 1)[0].page);
  }

  private createCell(start: Float32Array): Cell {
    const page = this.pool.takePage();
    page.windings = this.winding;
    return { page, start: start.slice(0, 3), slots: [] };
  }
}

/**
 * Orders two points of whole metres along the Z-order curve, by the axis on which they differ in the highest bit.
 * The size of the result grows with the size of the least block that holds both.
 */
function compare(one: Float32Array, oneAt: number, other: Float32Array, otherAt: number): number {
  let deciding = 0;
  let sharedBits = 32;
  for (let axis = 0; axis < 3; axis++) {
    const bits = Math.clz32(one[oneAt + axis] ^ other[otherAt + axis]);
    if (bits >= sharedBits) continue;
    sharedBits = bits;
    deciding = axis;
  }
  return Math.sign(one[oneAt + deciding] - other[otherAt + deciding]) * ((33 - sharedBits) * 3 - deciding);
}
