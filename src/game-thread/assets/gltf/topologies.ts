import type { Primitive } from '../../../shared/assets/model-data.js';

export interface Topology {
  mode: Primitive['mode'];
  corners: number;
  count(indices: number): number;
  /** Which of the file's indices a corner of a shape takes. */
  pick(shape: number, corner: number): number;
}

/** By glTF's `mode`: points, lines, line loop, line strip, triangles, triangle strip, triangle fan. */
export const TOPOLOGIES: Topology[] = [
  { mode: 'points', corners: 1, count: (n) => n, pick: (shape) => shape },
  { mode: 'lines', corners: 2, count: (n) => n >> 1, pick: (shape, corner) => shape * 2 + corner },
  { mode: 'lines', corners: 2, count: (n) => n, pick: (shape, corner) => shape + corner },
  { mode: 'lines', corners: 2, count: (n) => n - 1, pick: (shape, corner) => shape + corner },
  { mode: 'triangles', corners: 3, count: (n) => Math.floor(n / 3), pick: (shape, corner) => shape * 3 + corner },
  {
    mode: 'triangles',
    corners: 3,
    count: (n) => n - 2,
    pick: (shape, corner) => shape + (shape % 2 ? 2 - corner : corner),
  },
  { mode: 'triangles', corners: 3, count: (n) => n - 2, pick: (shape, corner) => corner && shape + corner },
];
export const TRIANGLE_LIST = 4;
