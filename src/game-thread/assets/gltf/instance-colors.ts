import type { ModelNode, Primitive, VertexAttributes } from '../../../shared/assets/model-data.js';
import { ATTRIBUTE_SIZES } from '../../../shared/assets/model-data.js';
import { poseVertices } from '../../../shared/assets/pose-vertices.js';
import { restMatricesOf } from '../pose.js';
import { finishPrimitive } from '../primitive.js';

// A model has colours only on its vertices, where paint, a replaced material and an export all keep them.

export function tintBytes({ vertexCount }: Primitive): number {
  return vertexCount * ATTRIBUTE_SIZES.color * Float32Array.BYTES_PER_ELEMENT;
}

/** What each instance adds to `mergeInstances`, at most. */
export function mergeBytes(primitive: Primitive): number {
  const arrays = Object.values(primitive.attributes).reduce((sum, array) => sum + (array?.byteLength ?? 0), 0);
  return arrays + tintBytes(primitive) + primitive.index.length * Uint32Array.BYTES_PER_ELEMENT;
}

/** Reduces RGBA colours to at most `count` different ones, by median cut. */
export function quantize(colors: Float32Array, count: number): Float32Array {
  const measure = (members: number[]) => {
    const channels = [0, 1, 2, 3].map((channel) => members.map((member) => colors[member * 4 + channel]));
    const means = channels.map((values) => values.reduce((sum, value) => sum + value) / values.length);
    const errors = channels.map((values, at) => values.reduce((sum, value) => sum + (value - means[at]) ** 2, 0));
    const error = Math.max(...errors);
    return { members, means, error, channel: errors.indexOf(error) };
  };
  const boxes = [measure(Array.from({ length: colors.length / 4 }, (_, member) => member))];
  while (boxes.length < count && boxes[0].error > 0) {
    const { members, channel } = boxes[0];
    members.sort((first, second) => colors[first * 4 + channel] - colors[second * 4 + channel]);
    const half = members.length >> 1;
    boxes.splice(0, 1, measure(members.slice(0, half)), measure(members.slice(half)));
    boxes.sort((first, second) => second.error - first.error);
  }
  const reduced = new Float32Array(colors.length);
  for (const { members, means } of boxes) for (const member of members) reduced.set(means, member * 4);
  return reduced;
}

/** The primitive in one instance's RGBA colour. It shares all its other arrays. */
export function tint(primitive: Primitive, color: Float32Array): Primitive {
  const tinted = new Float32Array(primitive.vertexCount * 4);
  writeTinted(primitive, color, tinted);
  return { ...primitive, attributes: { ...primitive.attributes, color: tinted } };
}

/** All instances of a rigid primitive as one, in their parent's space, so that any number of colours is one draw. */
export function mergeInstances(primitive: Primitive, instances: readonly ModelNode[], colors: Float32Array): Primitive {
  const { mode, vertexCount, index: corners } = primitive;
  const { skinIndex: _joints, skinWeight: _weights, ...sources } = primitive.attributes;
  const names = [...new Set([...Object.keys(sources), 'color'])] as (keyof typeof sources)[];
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
