import { constant, type Vec3 } from '../../kernels/expression/values.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { vec3 } from '../effect/inputs.js';
import type { ModuleContext } from '../effect/module-context.js';
import type { Particle } from '../effect/particle.js';
import type { Table } from '../effect/uniforms.js';
import { SKIN } from './response.js';
import type { Contact } from './volumes.js';

/** A particle that starts further below the ground than this, in metres, is under it and is left there. */
const THICKNESS = 0.05;

export interface HeightGrid {
  heights: Table;
  columns: number;
  rows: number;
  width: number;
  depth: number;
  center: readonly number[];
}

/**
 * Where a move meets a height field from above, as expressions. Those have no loops, so it looks at the two ends of the
 * move and not at each cell between them.
 */
export function heightContact(p: Particle, grid: HeightGrid, { point, direction }: ModuleContext): Contact {
  const { heights, columns, rows, width, depth } = grid;
  // The field's axes in the emitter's frame, and the rows of the matrix that leads back.
  const center = point(vec3(grid.center), 'world');
  const [x, up, z] = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)].map((axis) => direction(axis, 'world'));
  const back = [up.cross(z), z.cross(x), x.cross(up)].map((row) => row.div(x.dot(up.cross(z))));
  const [perX, perZ] = [(columns - 1) / width, (rows - 1) / depth];

  const groundAt = (position: Vec3) => {
    const [east, height, south] = back.map((row) => row.dot(position.sub(center)));
    const [u, v] = [east.add(width / 2).mul(perX), south.add(depth / 2).mul(perZ)];
    const [column, row] = [u.floor().clamp(0, columns - 2), v.floor().clamp(0, rows - 2)];
    const [across, down] = [u.sub(column), v.sub(row)];
    const first = row.toInt().mul(columns).add(column.toInt());
    const [near, right, below, far] = [0, 1, columns, columns + 1].map((offset) => heights.at(first.add(offset)));
    const inFirst = across.add(down).le(constant(1));
    const slopeX = inFirst.select(right.sub(near), far.sub(below));
    const slopeZ = inFirst.select(below.sub(near), far.sub(right));
    // Both triangles of a cell have this corner.
    const ground = right.add(slopeX.mul(across.sub(constant(1)))).add(slopeZ.mul(down));
    const normal = back[1].sub(back[0].mul(slopeX.mul(perX))).sub(back[2].mul(slopeZ.mul(perZ)));
    const inside = east
      .abs()
      .le(width / 2)
      .and(south.abs().le(depth / 2));
    return { above: height.sub(ground), normal: normal.normalize(), inside };
  };

  const [from, to] = [p.previous(ATTRIBUTES.position), p.position];
  const [start, end] = [groundAt(from), groundAt(to)];
  const above = start.above.max(0);
  const share = above.div(above.sub(end.above).max(1e-20));
  const reached = from.mix(to, share);
  const { normal, above: error } = groundAt(reached);
  const onGround = reached.sub(up.mul(error));
  // A slide must not end inside the next triangle.
  const rest = to.sub(onGround);
  const along = rest.sub(normal.mul(rest.dot(normal)));
  const slide = along.sub(up.mul(groundAt(onGround.add(along)).above.min(0)));
  const hit = end.inside.and(end.above.lt(0)).and(start.above.gt(-THICKNESS));
  return { hit, share, point: onGround, normal, stop: onGround.add(up.mul(SKIN)), slide };
}
