import { MeshoptEncoder } from 'meshoptimizer/encoder';
import { ATTRIBUTE_SIZES, type Primitive, type VertexAttributes } from '../../../shared/assets/model-data.js';
import type { Corners } from './chart-chooser.js';
import type { Simplified } from './simplifier.js';
import { CHART_ATTRIBUTES, MAX_TWINS, type Surface } from './surface.js';

const FROM_LOOK: readonly string[] = [...CHART_ATTRIBUTES, 'tangent'];

/** Two normals whose cosine is above this may become one. */
const SOFT_EDGE = -0.1;

export interface LevelOptions {
  /** How much further out than the simplifier's heights every vertex goes. */
  swelling: number;
  /** Whether faces are too small for their edges to show. They then share vertices, with the mean of their normals. */
  softens: boolean;
  /** By material: whether the order of triangles shows. If not, they get the one that suits a GPU's vertex cache. */
  blends: readonly boolean[];
}

/** The vertices that one primitive's triangles use. */
class VertexList {
  readonly index: number[] = [];
  readonly shapes: number[] = [];
  readonly looks: number[] = [];
  readonly normals: number[] = [];
  private readonly known = new Map<number, number[]>();

  constructor(
    private readonly surface: Surface,
    private readonly softens: boolean,
  ) {}

  addCorner(shape: number, look: number): void {
    const { normals, places, looks } = this.surface;
    const key = (looks[look] - places[shape]) * places.length + places[shape];
    const alike = this.known.get(key) ?? [];
    let vertex = alike.find((other) => this.shapes[other] === shape || this.isSoft(shape, this.shapes[other]));
    if (vertex === undefined) {
      vertex = this.shapes.push(shape) - 1;
      this.looks.push(look);
      this.normals.push(0, 0, 0);
      if (alike.push(vertex) <= MAX_TWINS) this.known.set(key, alike);
      else alike.shift();
    }
    for (let axis = 0; normals && axis < 3; axis++) this.normals[vertex * 3 + axis] += normals[shape * 3 + axis];
    this.index.push(vertex);
  }

  private isSoft(one: number, other: number): boolean {
    const { normals: n } = this.surface;
    if (!n) return true;
    const [a, b] = [one * 3, other * 3];
    return this.softens && n[a] * n[b] + n[a + 1] * n[b + 1] + n[a + 2] * n[b + 2] > SOFT_EDGE;
  }
}

/** One level of each of a surface's primitives, with only the vertices that it uses. */
export function buildPrimitives(surface: Surface, level: Simplified & Corners, options: LevelOptions): Primitive[] {
  const { owners, places, scale, firsts } = surface;
  const lists = surface.primitives.map(() => new VertexList(surface, options.softens));
  for (const [corner, look] of level.looks.entries()) lists[owners[look]].addCorner(level.shapes[corner], look);
  return lists.map((list, owner) => {
    const index = Uint32Array.from(list.index);
    const order = [...list.shapes.keys()];
    if (index.length > 0 && !options.blends[surface.parts[owner].material]) {
      for (const [from, to] of MeshoptEncoder.reorderMesh(index, true, false)[0].entries()) order[to] = from;
    }
    const primitive = mapArrays(surface.primitives[owner], order.length, index, (read, name, size, target) => {
      const arrays = surface.primitives.map(read);
      const sources = FROM_LOOK.includes(name) ? list.looks : list.shapes;
      for (let vertex = 0; vertex < order.length; vertex++) {
        const source = sources[order[vertex]];
        const from = (source - firsts[owners[source]]) * size;
        for (let at = 0; at < size; at++) target[vertex * size + at] = arrays[owners[source]][from + at];
      }
    });
    const { position, normal } = primitive.attributes;
    const { normals } = list;
    for (const [vertex, from] of order.entries()) {
      const place = places[list.shapes[from]];
      const height = level.heights[place] + options.swelling;
      const length = Math.hypot(normals[from * 3], normals[from * 3 + 1], normals[from * 3 + 2]);
      for (let axis = 0; axis < 3; axis++) {
        position[vertex * 3 + axis] += (level.outward[place * 3 + axis] * height) / scale[axis];
        if (normal && length > 0) normal[vertex * 3 + axis] = normals[from * 3 + axis] / length;
      }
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
