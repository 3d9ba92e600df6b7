import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { ATTRIBUTE_SIZES, type Primitive, type VertexAttributes } from '../../../shared/assets/model-data.js';
import type { Corners } from './chart-chooser.js';
import { CHART_ATTRIBUTES, type Surface } from './surface.js';

const FROM_LOOK: readonly string[] = [...CHART_ATTRIBUTES, 'tangent'];

/**
 * One level of each of a surface's primitives, with only the vertices that it uses. Unless `keepsOrder` says that the
 * order of a primitive's triangles shows, they get the one that suits a GPU's vertex cache.
 */
export function buildPrimitives(
  surface: Surface,
  corners: Corners,
  shifts: Float32Array,
  keepsOrder: readonly boolean[],
): Primitive[] {
  const { owners, places, scale } = surface;
  const lists = surface.primitives.map(() => ({
    ids: new Map<number, number>(),
    index: [] as number[],
    shapes: [] as number[],
    looks: [] as number[],
  }));
  for (const [corner, shape] of corners.shapes.entries()) {
    const look = corners.looks[corner];
    const { ids, index, shapes, looks } = lists[owners[look]];
    const key = (look - shape) * owners.length + shape;
    if (!ids.has(key)) {
      ids.set(key, shapes.push(shape) - 1);
      looks.push(look);
    }
    index.push(ids.get(key) as number);
  }
  return lists.map((list, owner) => {
    const index = Uint32Array.from(list.index);
    const [shapes, looks] = [list.shapes.slice(), list.looks.slice()];
    if (index.length > 0 && !keepsOrder[surface.parts[owner].material]) {
      for (const [from, to] of MeshoptEncoder.reorderMesh(index, true, false)[0].entries()) {
        shapes[to] = list.shapes[from];
        looks[to] = list.looks[from];
      }
    }
    const primitive = mapArrays(surface.primitives[owner], shapes.length, index, (read, name, size, target) => {
      const arrays = surface.primitives.map(read);
      for (const [vertex, source] of (FROM_LOOK.includes(name) ? looks : shapes).entries()) {
        const from = (source - surface.firsts[owners[source]]) * size;
        for (let at = 0; at < size; at++) target[vertex * size + at] = arrays[owners[source]][from + at];
      }
    });
    const { position } = primitive.attributes;
    for (let at = 0; at < position.length; at++) {
      position[at] += shifts[places[shapes[Math.floor(at / 3)]] * 3 + (at % 3)] / scale[at % 3];
    }
    return primitive;
  });
}

/** Puts the levels of one primitive behind one another. */
export function joinPrimitives(levels: readonly Primitive[]): { primitive: Primitive; ranges: Int32Array } {
  const vertexCount = levels.reduce((sum, level) => sum + level.vertexCount, 0);
  const length = levels.reduce((sum, level) => sum + level.index.length, 0);
  // 65,535 restarts a primitive.
  const index = vertexCount < 0xffff ? new Uint16Array(length) : new Uint32Array(length);
  const ranges: number[] = [];
  let [firstVertex, next] = [0, 0];
  for (const level of levels) {
    ranges.push(next, level.index.length);
    for (const vertex of level.index) index[next++] = firstVertex + vertex;
    firstVertex += level.vertexCount;
  }
  const primitive = mapArrays(levels[0], vertexCount, index, (read, _name, _size, target) => {
    let offset = 0;
    for (const values of levels.map(read)) {
      target.set(values, offset);
      offset += values.length;
    }
  });
  return { primitive, ranges: Int32Array.from(ranges) };
}

type Values = Float32Array | Uint16Array;
type Fill = (read: (primitive: Primitive) => Values, name: string, size: number, target: Values) => void;

/** A primitive with the attributes and morph targets of `like`. `read` finds the array that is being filled in another. */
function mapArrays(like: Primitive, vertexCount: number, index: Primitive['index'], fill: Fill): Primitive {
  const create = (name: keyof VertexAttributes, read: (primitive: Primitive) => Values | undefined) => {
    if (!read(like)) return undefined;
    const size = ATTRIBUTE_SIZES[name];
    const target = name === 'skinIndex' ? new Uint16Array(vertexCount * size) : new Float32Array(vertexCount * size);
    fill(read as (primitive: Primitive) => Values, name, size, target);
    return target;
  };
  const attributes = (Object.keys(like.attributes) as (keyof VertexAttributes)[])
    .map((name) => [name, create(name, (primitive) => primitive.attributes[name])])
    .filter(([, values]) => values);
  const morphTargets = like.morphTargets.map(({ name }, target) => ({
    name,
    position: create('position', (primitive) => primitive.morphTargets[target].position) as Float32Array,
    normal: create('normal', (primitive) => primitive.morphTargets[target].normal) as Float32Array | undefined,
  }));
  return { ...like, vertexCount, index, attributes: Object.fromEntries(attributes), morphTargets };
}
