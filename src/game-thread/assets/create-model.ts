import { BufferAttribute, BufferGeometry } from 'three';
import { ATTRIBUTE_SIZES } from '../../shared/assets/model-data.js';
import { checkNumber, invalid, withDefaults } from '../../shared/check.js';
import { defineMaterial, type Material } from '../materials/index.js';
import { checkMaterial } from '../materials/use.js';
import { Model } from './model.js';
import { IDENTITY, restMatricesOf } from './pose.js';
import { finishPrimitive, sequence, withAlpha } from './primitive.js';

/** Triangles as flat lists of numbers. They are copied. */
export interface GeometryArrays {
  positions: ArrayLike<number>;
  /** Three to a triangle, counter-clockwise from its front. Without them, the vertices are taken in threes. */
  indices?: ArrayLike<number>;
  /** Without them, they are averaged over the triangles that share a vertex. */
  normals?: ArrayLike<number>;
  uvs?: ArrayLike<number>;
  /** Linear RGB or RGBA. */
  colors?: ArrayLike<number>;
  material?: Material;
  name?: string;
}

const OPTIONS = ['positions', 'indices', 'normals', 'uvs', 'colors', 'material'] as const;
const GEOMETRY_ONLY = ['tangent', 'uv1', 'uv2', 'uv3'] as const;
let plainMaterial: Material | undefined;

/**
 * Makes a model from arrays, or from a three.js geometry. It belongs to no world and needs no release.
 *
 * @example
 * const triangle = createModel({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
 * const knot = createModel(new TorusKnotGeometry(), defineMaterial({ color: 'gold' }));
 */
export function createModel(geometry: GeometryArrays | BufferGeometry, material?: Material): Model {
  const source = geometry instanceof BufferGeometry ? geometry : undefined;
  const arrays = source ? arraysOf(source) : (geometry as GeometryArrays);
  const { positions, indices, normals, uvs, colors, name, ...rest } = withDefaults(
    'createModel()',
    arrays,
    { name: 'geometry' },
    OPTIONS,
  );
  const chosen = material ?? rest.material;
  if (chosen === undefined) plainMaterial ??= defineMaterial({ name: 'plain' });
  const materials = [chosen === undefined ? (plainMaterial as Material) : checkMaterial('material', chosen)];

  const position = toFloats(
    'positions',
    positions,
    (length) => length > 0 && length % 3 === 0,
    'three for each vertex',
  );
  const count = position.length / 3;
  const perVertex = (label: string, values: ArrayLike<number> | undefined, sizes: number[]) =>
    values &&
    toFloats(
      label,
      values,
      (length) => sizes.includes(length / count),
      `${sizes.join(' or ')} for each of ${count} vertices`,
    );
  const color = perVertex('colors', colors, [3, 4]);
  const attributes = {
    position,
    normal: perVertex('normals', normals, [3]),
    uv: perVertex('uvs', uvs, [2]),
    color: color?.length === count * 3 ? withAlpha(color) : color,
  };
  for (const name of GEOMETRY_ONLY) {
    Object.assign(attributes, {
      [name]: perVertex(name, source && readAttribute(source, name), [ATTRIBUTE_SIZES[name]]),
    });
  }

  const index = indices ?? sequence(count);
  if (!(index.length > 0 && index.length % 3 === 0)) {
    throw invalid(
      indices ? 'the number of indices' : 'the number of vertices',
      'three for each triangle',
      index.length,
    );
  }
  for (let at = 0; at < index.length; at++) {
    if (index[at] >>> 0 !== index[at] || index[at] >= count) {
      checkNumber(`indices[${at}]`, index[at], { integer: true, min: 0, max: count - 1 });
    }
  }

  attributes.normal ??= smoothNormals(position, index);
  const primitive = finishPrimitive({ mode: 'triangles', attributes, index, morphTargets: [] });
  const nodes = [{ ...IDENTITY, name: String(name), parent: -1, weights: [] }];
  const lods = [{ parts: [{ node: 0, primitive: 0, material: 0, skin: -1 }], screenSize: 0 }];
  const data = {
    name: String(name),
    nodes,
    primitives: [primitive],
    skins: [],
    lods,
    restMatrices: restMatricesOf(nodes),
  };
  return new Model({ data, box: primitive.box, materials, clips: [], stores: [] });
}

function toFloats(
  name: string,
  values: ArrayLike<number>,
  fits: (length: number) => boolean,
  rule: string,
): Float32Array {
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) throw invalid(name, 'an array of numbers', values);
  if (!fits(values.length)) throw invalid(`the length of ${name}`, rule, values.length);
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(Math.fround(values[at]))) throw invalid(`${name}[${at}]`, 'a finite number', values[at]);
  }
  return new Float32Array(values);
}

export function smoothNormals(position: Float32Array, index: ArrayLike<number>): Float32Array {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(new Uint32Array(index), 1));
  geometry.setAttribute('position', new BufferAttribute(position, 3)).computeVertexNormals();
  return geometry.attributes.normal.array as Float32Array;
}

function arraysOf(geometry: BufferGeometry): GeometryArrays {
  const { start, count } = geometry.drawRange;
  const { itemSize = 3, count: vertices = 0 } = geometry.getAttribute('position') ?? {};
  if (itemSize !== 3) throw invalid("the itemSize of a geometry's position", '3', itemSize);
  return {
    positions: readAttribute(geometry, 'position') as Float32Array,
    indices: (geometry.index?.array ?? sequence(vertices)).subarray(start, start + count),
    normals: readAttribute(geometry, 'normal'),
    uvs: readAttribute(geometry, 'uv'),
    colors: readAttribute(geometry, 'color'),
    name: geometry.name || geometry.type,
  };
}

/** By component, because an attribute may be interleaved or normalized. */
function readAttribute(geometry: BufferGeometry, name: string): Float32Array | undefined {
  const attribute = geometry.getAttribute(name);
  if (!attribute) return undefined;
  const { count, itemSize } = attribute;
  return new Float32Array(count * itemSize).map((_, at) =>
    attribute.getComponent(Math.floor(at / itemSize), at % itemSize),
  );
}
