import type { ModelNode, Primitive, VertexAttributes } from '../../../shared/assets/model-data.js';
import { ATTRIBUTE_SIZES } from '../../../shared/assets/model-data.js';
import { poseVertices } from '../../../shared/assets/pose-vertices.js';
import { restMatricesOf } from '../pose.js';
import { finishPrimitive } from '../primitive.js';
import type { Limits } from './limits.js';

// A model has colours only on its vertices, where paint, a replaced material and an export all keep them.

/** The primitive in one instance's RGBA colour. It shares all its other arrays. */
export function tint(primitive: Primitive, color: Float32Array, limits: Limits): Primitive {
  limits.spend(primitive.vertexCount * 4 * Float32Array.BYTES_PER_ELEMENT);
  const tinted = new Float32Array(primitive.vertexCount * 4);
  writeTinted(primitive, color, tinted);
  return { ...primitive, attributes: { ...primitive.attributes, color: tinted } };
}

/** All instances of a rigid primitive as one, in their parent's space, so that any number of colours is one draw. */
export function mergeInstances(
  primitive: Primitive,
  instances: readonly ModelNode[],
  colors: Float32Array,
  limits: Limits,
): Primitive {
  const { mode, vertexCount, index: corners } = primitive;
  const { skinIndex: _joints, skinWeight: _weights, ...sources } = primitive.attributes;
  const names = [...new Set([...Object.keys(sources), 'color'])] as (keyof typeof sources)[];
  const floats = names.reduce((sum, name) => sum + ATTRIBUTE_SIZES[name] * vertexCount, corners.length);
  limits.spend(instances.length * floats * Float32Array.BYTES_PER_ELEMENT);

  const arrays = names.map((name) => new Float32Array(instances.length * vertexCount * ATTRIBUTE_SIZES[name]));
  const index = new Uint32Array(instances.length * corners.length);
  const nodes = instances.map((node) => ({ ...node, parent: -1 }));
  const model = { name: '', nodes, primitives: [primitive], skins: [], lods: [], restMatrices: restMatricesOf(nodes) };
  for (const [node, { scale }] of nodes.entries()) {
    const out = {} as Record<keyof typeof sources, Float32Array>;
    for (const [at, name] of names.entries()) {
      const length = vertexCount * ATTRIBUTE_SIZES[name];
      out[name] = arrays[at].subarray(node * length, (node + 1) * length);
      out[name].set(sources[name] ?? []);
    }
    poseVertices(model, { node, primitive: 0, material: 0, skin: -1 }, undefined, out);
    writeTinted(primitive, colors.subarray(node * 4, node * 4 + 4), out.color);
    const isMirrored = scale[0] * scale[1] * scale[2] < 0;
    if (isMirrored && out.tangent) for (let at = 3; at < out.tangent.length; at += 4) out.tangent[at] *= -1;
    for (let at = 0; at < corners.length; at++) {
      index[node * corners.length + at] = node * vertexCount + corners[isMirrored ? corners.length - 1 - at : at];
    }
  }
  const attributes = Object.fromEntries(names.map((name, at) => [name, arrays[at]])) as unknown as VertexAttributes;
  return finishPrimitive({ mode, attributes, index, morphTargets: [] });
}

function writeTinted({ attributes }: Primitive, color: Float32Array, out: Float32Array): void {
  for (let at = 0; at < out.length; at++) out[at] = (attributes.color?.[at] ?? 1) * color[at % 4];
}
