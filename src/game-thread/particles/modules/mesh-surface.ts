import { Triangle } from 'three';
import { checkModel, type Model } from '../../assets/model.js';
import { constant } from '../../kernels/expression/values.js';
import { customProperty } from '../../values/schema.js';
import { TRIANGLE_FLOATS, trianglesOf } from '../collision/model-triangles.js';
import { vec3 } from '../effect/inputs.js';
import type { InitModule } from '../effect/module.js';
import { Table } from '../effect/uniforms.js';
import { type ShapeOptions, shape } from './shapes.js';

const tablesByModel = new WeakMap<Model, { count: number; corners: Table; odds: Table }>();

export interface MeshSurfaceOptions extends ShapeOptions {
  model: Model;
}

/** Evenly over the triangles of a model at rest, leaving along their normals. */
export function meshSurface(options: MeshSurfaceOptions): InitModule {
  return shape(
    'meshSurface',
    { model: customProperty<Model>(undefined, checkModel) },
    options,
    ({ model }, { random }) => {
      const { count, corners, odds } = tablesOf(model);
      const drawn = random().mul(count).floor();
      const entry = drawn.toInt().shl(1);
      const first = random()
        .lt(odds.at(entry))
        .select(drawn, odds.at(entry.add(1)))
        .toInt()
        .mul(TRIANGLE_FLOATS);
      const [a, b, c] = [0, 3, 6].map((corner) => vec3([0, 1, 2].map((axis) => corners.at(first.add(corner + axis)))));
      const position = b.mix(c, random()).mix(a, constant(1).sub(random().sqrt()));
      return [position, b.sub(a).cross(c.sub(a)).normalize()];
    },
  );
}

function tablesOf(model: Model) {
  let tables = tablesByModel.get(model);
  if (!tables) {
    const corners = trianglesOf(model, 'meshSurface()');
    const triangle = new Triangle();
    const areas = Float64Array.from({ length: corners.length / TRIANGLE_FLOATS }, (_, index) => {
      for (const [corner, point] of [triangle.a, triangle.b, triangle.c].entries())
        point.fromArray(corners, index * TRIANGLE_FLOATS + corner * 3);
      return triangle.getArea();
    });
    tables = { count: areas.length, corners: new Table(corners), odds: new Table(aliasTable(areas)) };
    tablesByModel.set(model, tables);
  }
  return tables;
}

/** Walker's alias method: for each item, the odds of keeping it when it is drawn, and the item to take otherwise. */
function aliasTable(weights: Float64Array): Float32Array {
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  const shares = weights.map((weight) => (mean > 0 ? weight / mean : 1));
  const table = new Float32Array(weights.length * 2).fill(1);
  const light: number[] = [];
  const heavy: number[] = [];
  for (const [item, share] of shares.entries()) (share < 1 ? light : heavy).push(item);
  while (light.length > 0 && heavy.length > 0) {
    const [item, donor] = [light.pop() as number, heavy.pop() as number];
    table[item * 2] = shares[item];
    table[item * 2 + 1] = donor;
    shares[donor] -= 1 - shares[item];
    (shares[donor] < 1 ? light : heavy).push(donor);
  }
  return table;
}
