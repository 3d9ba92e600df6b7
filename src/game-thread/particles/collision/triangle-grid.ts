import { Box3, Vector3 } from 'three';
import { TRIANGLE_FLOATS } from './model-triangles.js';
import { GriddedSurface, type TriangleSweep } from './triangle-sweep.js';

const CELLS_PER_TRIANGLE = 16;
const LEAST_CELLS = 2 ** 12;
const MOST_CELLS = 2 ** 22;
/** Past this many entries for each cell, long triangles have flooded the grid, and a coarser one is tried. */
const ENTRIES_PER_CELL = 4;

const box = new Box3();
const corner = new Vector3();

/**
 * Triangles sorted into a uniform grid. A particle moves about one cell in a tick and most cells are empty, so this is
 * several times faster for it than descending a tree.
 */
export class TriangleGrid extends GriddedSurface {
  /** Cell `c` lists `entries[starts[c]]` up to `entries[starts[c + 1]]`. */
  private readonly starts: Uint32Array;
  private readonly entries: Uint32Array;

  constructor(private readonly corners: Float32Array) {
    super();
    const count = corners.length / TRIANGLE_FLOATS;
    this.bounds.setFromArray(corners);
    this.bounds.expandByScalar(this.bounds.getSize(corner).length() * 1e-4 + 1e-6);
    const wanted = Math.min(Math.max(count * CELLS_PER_TRIANGLE, LEAST_CELLS), MOST_CELLS);
    let cells = wanted;
    while (this.divide(cells) > Math.max(wanted * ENTRIES_PER_CELL, count * 8)) cells /= 2;
    const { x, y, z } = this.lastCell;
    const starts = new Uint32Array((x + 1) * (y + 1) * (z + 1) + 2);
    this.forEachEntry((cell) => starts[cell + 2]++);
    for (let cell = 2; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
    const entries = new Uint32Array(starts[starts.length - 1]);
    this.forEachEntry((cell, at) => {
      entries[starts[cell + 1]++] = at;
    });
    this.starts = starts;
    this.entries = entries;
  }

  protected testCells(sweep: TriangleSweep, { min, max }: Box3): void {
    const { starts, entries, corners } = this;
    for (let z = min.z; z <= max.z; z++) {
      for (let y = min.y; y <= max.y; y++) {
        const row = this.rowOf(y, z);
        const end = starts[row + max.x + 1];
        for (let entry = starts[row + min.x]; entry < end; entry++) sweep.test(corners, entries[entry]);
      }
    }
  }

  /** Chooses at most `cells` cells that are nearly cubes, and returns how many entries they would hold. */
  private divide(cells: number): number {
    const size = this.bounds.getSize(new Vector3());
    const countsFor = (width: number) => size.clone().divideScalar(width).ceil();
    const total = ({ x, y, z }: Vector3) => x * y * z;
    let width = Math.cbrt(total(size) / cells);
    while (total(countsFor(width)) > Math.max(cells, 1)) width *= 1.1;
    this.density.setScalar(1 / width);
    this.lastCell.copy(countsFor(width)).subScalar(1);
    let entries = 0;
    for (let at = 0; at < this.corners.length; at += TRIANGLE_FLOATS)
      entries += total(this.cellsOf(at).getSize(corner).addScalar(1));
    return entries;
  }

  private forEachEntry(visit: (cell: number, at: number) => void): void {
    for (let at = 0; at < this.corners.length; at += TRIANGLE_FLOATS) {
      const { min, max } = this.cellsOf(at);
      for (let z = min.z; z <= max.z; z++) {
        for (let y = min.y; y <= max.y; y++) for (let x = min.x; x <= max.x; x++) visit(this.rowOf(y, z) + x, at);
      }
    }
  }

  private cellsOf(at: number): Box3 {
    box.makeEmpty();
    for (let offset = 0; offset < TRIANGLE_FLOATS; offset += 3)
      box.expandByPoint(corner.fromArray(this.corners, at + offset));
    return this.toCells(box.expandByScalar(1e-4 / this.density.x));
  }

  private rowOf(y: number, z: number): number {
    return (z * (this.lastCell.y + 1) + y) * (this.lastCell.x + 1);
  }
}
