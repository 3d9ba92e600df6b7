import { BufferAttribute, BufferGeometry } from 'three';
import { ATTRIBUTE_SIZES, type Primitive, type VertexAttributes } from '../../../shared/assets/model-data.js';
import { smoothNormals } from '../../assets/create-model.js';
import { FLOAT_SEMANTICS } from '../../assets/gltf/gltf-names.js';
import type { GlbWriter } from './glb-writer.js';
import { withUnitVectors } from './unit-vectors.js';
import type { WrittenMaterial } from './write-material.js';

type Attributes = { -readonly [Name in keyof VertexAttributes]?: VertexAttributes[Name] };

const SEMANTICS: Record<keyof VertexAttributes, string> = {
  ...FLOAT_SEMANTICS,
  color: 'COLOR_0',
  skinIndex: 'JOINTS_0',
  skinWeight: 'WEIGHTS_0',
};
const UV_SETS = ['uv', 'uv1', 'uv2', 'uv3'] as const;
const MODES = { points: 0, lines: 1, triangles: 4 };
const ARRAY_BUFFER = 34962;
const ELEMENT_ARRAY_BUFFER = 34963;

export interface PrimitiveUse {
  material: WrittenMaterial;
  color: Float32Array;
  isSkinned: boolean;
  /** Every primitive of a mesh must have as many morph targets as the mesh has weights. */
  targetCount: number;
}

export function writePrimitive(writer: GlbWriter, primitive: Primitive, use: PrimitiveUse): object {
  const { index, mode, morphTargets, vertexCount } = primitive;
  const { material, color, isSkinned, targetCount } = use;
  const zeros = (size: number) => writer.derive(primitive, `zeros ${size}`, () => new Float32Array(vertexCount * size));
  const { skinIndex, skinWeight, normal, tangent, ...rest } = primitive.attributes;
  const attributes: Attributes = { ...rest, color, ...(isSkinned && { skinIndex, skinWeight }) };

  // The sets may have no gap, and must reach the last that the material reads.
  const uvSets = Math.max(material.uvSets, UV_SETS.findLastIndex((name) => attributes[name]) + 1);
  for (const name of UV_SETS.slice(0, uvSets)) attributes[name] ??= zeros(2);
  if (normal || material.needsTangents) {
    const unit = () => withUnitVectors(normal ?? smoothNormals(rest.position, index), [0, 0, 1]);
    attributes.normal = writer.derive(normal ?? primitive, 'normal', unit);
  }
  if ((normal && tangent) || material.needsTangents) {
    const unit = () => unitTangents(tangent ?? computeTangents(index, { ...attributes, uv: rest.uv ?? zeros(2) }));
    attributes.tangent = writer.derive(tangent ?? primitive, 'tangent', unit);
  }

  const targets = Array.from({ length: targetCount }, (_, target) => {
    const { position = zeros(3), normal } = morphTargets[target] ?? {};
    return writeAttributes(writer, { position, normal });
  });
  return {
    mode: MODES[mode],
    material: material.index,
    indices: writer.accessor(index, 1, ELEMENT_ARRAY_BUFFER),
    attributes: writeAttributes(writer, attributes),
    targets: targetCount > 0 ? targets : undefined,
  };
}

function writeAttributes(writer: GlbWriter, arrays: Attributes): Record<string, number> {
  const written: Record<string, number> = {};
  for (const name of Object.keys(SEMANTICS) as (keyof VertexAttributes)[]) {
    const values = arrays[name];
    if (values) written[SEMANTICS[name]] = writer.accessor(values, ATTRIBUTE_SIZES[name], ARRAY_BUFFER);
  }
  return written;
}

function unitTangents(tangents: Float32Array): Float32Array {
  return withUnitVectors(tangents, [1, 0, 0], 4).map((value, at) => (at % 4 < 3 ? value : Math.sign(value) || 1));
}

function computeTangents(index: Primitive['index'], attributes: Attributes): Float32Array {
  const geometry = new BufferGeometry().setIndex(new BufferAttribute(index, 1));
  for (const name of ['position', 'normal', 'uv'] as const) {
    geometry.setAttribute(name, new BufferAttribute(attributes[name] as Float32Array, ATTRIBUTE_SIZES[name]));
  }
  geometry.computeTangents();
  // glTF's bitangent points against v, and three's along it.
  return (geometry.attributes.tangent.array as Float32Array).map((value, at) => (at % 4 < 3 ? value : -value));
}
