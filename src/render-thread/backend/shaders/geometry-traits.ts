import {
  BufferAttribute,
  BufferGeometry,
  Color,
  type GLBufferAttribute,
  InstancedMesh,
  IntType,
  type Line,
  type Material,
  Mesh,
  type Points,
} from 'three';
import type { ShaderMap } from '../../../shared/materials/shader-map.js';
import { GEOMETRY_FLAGS, type GeometryFlag, type GeometryTraits } from '../../../shared/materials/variant.js';

export type Drawable = Mesh | Line | Points;

/** In the order of WebGL's type constants. */
const ARRAYS = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array];
const FIRST_TYPE = 5120;

export function flagsOf(object: Drawable): GeometryFlag[] {
  return GEOMETRY_FLAGS.filter((flag) =>
    flag === 'instanceMatrix' || flag === 'instanceColor'
      ? (object as InstancedMesh)[flag]
      : object.geometry.hasAttribute(flag),
  );
}

/** Drops what cannot change the code of a map. */
export function normalizeFlags(flags: readonly GeometryFlag[], map: ShaderMap): GeometryFlag[] {
  const readsTangents = map.features.includes('anisotropy') || map.slots.some(([slot]) => slot === 'normalMap');
  return flags.filter((flag) => flag !== 'tangent' || readsTangents);
}

export function attributesOf({ geometry }: Drawable): GeometryTraits['attributes'] {
  return Object.entries(geometry.attributes).map(([name, attribute]) => {
    const index = ARRAYS.findIndex((type) => attribute.array instanceof type);
    return {
      name,
      size: attribute.itemSize,
      type: (attribute as unknown as GLBufferAttribute).type ?? FIRST_TYPE + (index < 0 ? ARRAYS.length - 1 : index),
      normalized: Boolean(attribute.normalized),
      integer: (attribute as BufferAttribute).gpuType === IntType,
    };
  });
}

/** One triangle, with the attribute formats of the real thing. */
export function createStandIn({ flags, attributes }: GeometryTraits, material: Material): Mesh {
  const geometry = new BufferGeometry();
  geometry.setDrawRange(0, 3);
  for (const { name, size, type, normalized, integer } of attributes) {
    const attribute = new BufferAttribute(new ARRAYS[type - FIRST_TYPE](3 * size), size, normalized);
    if (integer) attribute.gpuType = IntType;
    geometry.setAttribute(name, attribute);
  }
  const mesh = flags.includes('instanceMatrix')
    ? new InstancedMesh(geometry, material, 1)
    : new Mesh(geometry, material);
  if (mesh instanceof InstancedMesh && flags.includes('instanceColor')) mesh.setColorAt(0, new Color());
  mesh.frustumCulled = false;
  return mesh;
}
