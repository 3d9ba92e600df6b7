import { Box3, Vector3 } from 'three';

/** Edges are this much wider than they are, in barycentric units, so that nothing slips between two triangles. */
const EDGE_TOLERANCE = 1e-5;

/** A segment on its way through a surface's triangles. Both sides of a triangle are solid. */
export class TriangleSweep {
  readonly from = new Vector3();
  readonly motion = new Vector3();
  /** It stops this far short of a triangle that it heads for. */
  clearance = 0;
  /** Not 0 for each triangle that it passes through. */
  skipped: Uint8Array | undefined = undefined;
  /** The share of the motion before the nearest hit so far. */
  share = 1;
  found = false;
  /** Of that hit, not of unit length, on the side that the segment came from. */
  readonly normal = new Vector3();

  /** Tests the triangle whose nine numbers start at `at`. */
  test(corners: ArrayLike<number>, at: number): void {
    const { from, motion } = this;
    const ax = corners[at];
    const ay = corners[at + 1];
    const az = corners[at + 2];
    const ux = corners[at + 3] - ax;
    const uy = corners[at + 4] - ay;
    const uz = corners[at + 5] - az;
    const vx = corners[at + 6] - ax;
    const vy = corners[at + 7] - ay;
    const vz = corners[at + 8] - az;
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const ox = from.x - ax;
    const oy = from.y - ay;
    const oz = from.z - az;
    const closing = -(motion.x * nx + motion.y * ny + motion.z * nz);
    let share = (ox * nx + oy * ny + oz * nz) / closing;
    if (!(share >= 0)) return;
    if (this.clearance > 0) share -= (this.clearance * Math.sqrt(nx * nx + ny * ny + nz * nz)) / Math.abs(closing);
    if (!(share <= this.share)) return;
    const cx = oy * motion.z - oz * motion.y;
    const cy = oz * motion.x - ox * motion.z;
    const cz = ox * motion.y - oy * motion.x;
    const towardB = (vx * cx + vy * cy + vz * cz) / closing;
    const towardC = -(ux * cx + uy * cy + uz * cz) / closing;
    if (towardB < -EDGE_TOLERANCE || towardC < -EDGE_TOLERANCE || towardB + towardC > 1 + EDGE_TOLERANCE) return;
    if (this.skipped?.[at / 9]) return;
    this.share = Math.max(share, 0);
    this.found = true;
    this.normal.set(nx * closing, ny * closing, nz * closing);
  }
}

const reach = new Box3();
const end = new Vector3();

/** Triangles that can be found by the cells of a grid. */
export abstract class GriddedSurface {
  readonly bounds = new Box3();
  /** Cells to a unit of length, along each axis. */
  protected readonly density = new Vector3();
  /** The highest cell's index, along each axis. */
  protected readonly lastCell = new Vector3();

  /** Tests the triangles in the cells from `cells.min` to `cells.max`. */
  protected abstract testCells(sweep: TriangleSweep, cells: Box3): void;

  /** Finds the nearest hit. A long segment is taken a cell's length at a time, so it visits only cells near its way. */
  sweep(sweep: TriangleSweep): void {
    const { from, motion, clearance } = sweep;
    const { min, max } = this.bounds;
    let first = 0;
    let last = sweep.share;
    let cellsCrossed = 0;
    for (let axis = 0; axis < 3; axis++) {
      const start = from.getComponent(axis);
      const step = motion.getComponent(axis) || 1e-30;
      const toMin = (min.getComponent(axis) - clearance - start) / step;
      const toMax = (max.getComponent(axis) + clearance - start) / step;
      first = Math.max(first, Math.min(toMin, toMax));
      last = Math.min(last, Math.max(toMin, toMax));
      if (!(first <= last)) return;
      cellsCrossed = Math.max(cellsCrossed, Math.abs(step) * this.density.getComponent(axis));
    }
    const pieces = Math.floor(cellsCrossed * (last - first)) + 1;
    for (let piece = 0; piece < pieces; piece++) {
      const start = first + ((last - first) * piece) / pieces;
      if (start > sweep.share) return;
      reach.min.copy(from).addScaledVector(motion, start);
      end.copy(from).addScaledVector(motion, start + (last - first) / pieces);
      reach.max.copy(reach.min).max(end);
      reach.min.min(end);
      if (clearance > 0) reach.expandByScalar(clearance);
      this.testCells(sweep, this.toCells(reach));
    }
  }

  protected toCells(box: Box3): Box3 {
    this.toCell(box.min);
    this.toCell(box.max);
    return box;
  }

  private toCell(point: Vector3): void {
    const { bounds, density, lastCell } = this;
    point.x = Math.min(Math.max(Math.floor((point.x - bounds.min.x) * density.x), 0), lastCell.x);
    point.y = Math.min(Math.max(Math.floor((point.y - bounds.min.y) * density.y), 0), lastCell.y);
    point.z = Math.min(Math.max(Math.floor((point.z - bounds.min.z) * density.z), 0), lastCell.z);
  }
}
