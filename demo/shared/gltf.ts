/** For the models that the demo generates. */
import {
  type Accessor,
  type Document,
  Extension,
  type GLTF,
  type Material,
  type Node,
  type Primitive,
  type TypedArray,
  type WriterContext,
} from '@gltf-transform/core';
import { BoxGeometry, type BufferGeometry, Color } from 'three';

export type Shape = readonly [color: string, geometry: BufferGeometry];

export function accessor(document: Document, type: GLTF.AccessorType, values: TypedArray): Accessor {
  return document.createAccessor().setType(type).setArray(values).setBuffer(document.getRoot().listBuffers()[0]);
}

/** A box by its size and the middle of its underside. */
export function block(width: number, height: number, depth: number, x = 0, y = 0, z = 0): BufferGeometry {
  return new BoxGeometry(width, height, depth).translate(x, y + height / 2, z);
}

/** Joins indexed geometries into one primitive, with their colours in its vertices. */
export function mergeShapes(document: Document, material: Material, shapes: readonly Shape[]): Primitive {
  const indices: number[] = [];
  const attributes: Record<string, number[]> = { POSITION: [], NORMAL: [], COLOR_0: [] };
  for (const [color, geometry] of shapes) {
    const { position, normal } = geometry.attributes;
    const first = attributes.POSITION.length / 3;
    const rgb = new Color(color);
    for (const index of geometry.index?.array ?? []) indices.push(first + index);
    attributes.POSITION.push(...position.array);
    attributes.NORMAL.push(...normal.array);
    for (let vertex = 0; vertex < position.count; vertex++) attributes.COLOR_0.push(...rgb);
  }
  const primitive = document.createPrimitive().setMaterial(material);
  for (const [name, values] of Object.entries(attributes)) {
    primitive.setAttribute(name, accessor(document, 'VEC3', new Float32Array(values)));
  }
  return primitive.setIndices(accessor(document, 'SCALAR', new Uint16Array(indices)));
}

const LIGHTS = 'KHR_lights_punctual';

/** Writes a point light on each node in `lights`. It reads none. */
export class PointLights extends Extension {
  static override EXTENSION_NAME = LIGHTS;
  override readonly extensionName = LIGHTS;
  readonly lights = new Map<Node, { color: number[]; intensity: number; range: number }>();

  read(): this {
    return this;
  }

  write({ jsonDoc: { json }, nodeIndexMap }: WriterContext): this {
    json.extensions = { [LIGHTS]: { lights: [...this.lights.values()].map((light) => ({ type: 'point', ...light })) } };
    [...this.lights.keys()].forEach((node, light) => {
      const written = json.nodes?.[nodeIndexMap.get(node) ?? -1];
      if (written) written.extensions = { [LIGHTS]: { light } };
    });
    return this;
  }
}
