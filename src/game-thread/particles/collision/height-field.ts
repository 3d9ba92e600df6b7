import type { Box3 } from 'three';
import { GriddedSurface, type TriangleSweep } from './triangle-sweep.js';

/** A cell's two triangles, which share the middle two of these four corners. */
const corners = new Float64Array(12);

/** Heights on a grid that is centred in the XZ plane, split into triangles as three's `PlaneGeometry` is. */
export class HeightField extends GriddedSurface {
  constructor(
    private readonly heights: Float32Array,
    private readonly columns: number,
    width: number,
    depth: number,
  ) {
    super();
    const rows = heights.length / columns;
    const slack = 1e-4;
    this.bounds.min.set(-width / 2, heights.reduce((a, b) => Math.min(a, b)) - slack, -depth / 2);
    this.bounds.max.set(width / 2, heights.reduce((a, b) => Math.max(a, b)) + slack, depth / 2);
    this.density.set((columns - 1) / width, 0, (rows - 1) / depth);
    this.lastCell.set(columns - 2, 0, rows - 2);
  }

  protected testCells(sweep: TriangleSweep, { min, max }: Box3): void {
    const { heights, columns, bounds, density } = this;
    const lowest = sweep.from.y + Math.min(sweep.motion.y, 0) - sweep.clearance;
    for (let row = min.z; row <= max.z; row++) {
      for (let column = min.x; column <= max.x; column++) {
        const at = row * columns + column;
        if (lowest > Math.max(heights[at], heights[at + 1], heights[at + columns], heights[at + columns + 1])) continue;
        for (let corner = 0; corner < 4; corner++) {
          corners[corner * 3] = bounds.min.x + (column + (corner & 1)) / density.x;
          corners[corner * 3 + 1] = heights[at + (corner & 1) + (corner >> 1) * columns];
          corners[corner * 3 + 2] = bounds.min.z + (row + (corner >> 1)) / density.z;
        }
        sweep.test(corners, 0);
        sweep.test(corners, 3);
      }
    }
  }
}
