import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  InstancedBufferGeometry,
  Sphere,
  Vector3,
  type WebGLRenderer,
} from 'three';
import { ATTRIBUTE_SIZES, type ModelData, type VertexAttributes } from '../../shared/assets/model-data.js';
import { type ModelArray, replaceArrays, type StoredModel, viewArray } from '../../shared/assets/stored-model.js';
import { originOf } from '../../shared/meshes/model-parts.js';
import { SharedBuffers } from '../backend/shared-buffers.js';
import type { ProxyContext } from '../core/proxy.js';
import type { ModelProxy } from './proxies.js';

/** The model whose proxy has this id. It lives for at least as long as the proxy that asks. */
export function findModel(context: ProxyContext, id: number): DrawnModel {
  const proxy = context.use(id) as ModelProxy;
  proxy.model ??= new DrawnModel(context, proxy.stored);
  return proxy.model;
}

/** A model on the render thread. It draws nothing itself: proxies take geometries from it. */
export class DrawnModel {
  /** Its arrays are views of the heap. */
  readonly data: ModelData;
  /** @internal The point from which its matrices count on the GPU. */
  readonly origin: Vector3;
  /** @internal The same as a `SPHERE` to place, unless it is 0, 0, 0. */
  readonly farOrigin: number[] | undefined;
  /** @internal */
  readonly renderer: WebGLRenderer;
  private readonly attributes = new Map<ModelArray, BufferAttribute>();
  private readonly buffers = new SharedBuffers();

  /** @internal */
  constructor({ heap, renderer }: ProxyContext, { data, arrays }: StoredModel) {
    this.data = replaceArrays<number>(data as ModelData, (index) => viewArray(heap, arrays[index]));
    this.origin = new Vector3().fromArray(originOf(this.data));
    this.farOrigin = this.origin.lengthSq() > 0 ? [...this.origin, 0] : undefined;
    this.renderer = renderer;
  }

  /** A geometry for the caller to extend and to dispose. It shares its GPU buffers with the others of `primitive`. */
  createGeometry(primitive: number): BufferGeometry {
    return this.fill(new BufferGeometry(), primitive);
  }

  createInstancedGeometry(primitive: number): InstancedBufferGeometry {
    return this.fill(new InstancedBufferGeometry(), primitive);
  }

  dispose(): void {
    this.buffers.dispose();
  }

  private fill<Geometry extends BufferGeometry>(geometry: Geometry, primitive: number): Geometry {
    const { attributes, index, morphTargets, box } = this.data.primitives[primitive];
    geometry.setIndex(this.attributeOf(index, 1));
    for (const [name, array] of Object.entries(attributes)) {
      geometry.setAttribute(name, this.attributeOf(array, ATTRIBUTE_SIZES[name as keyof VertexAttributes]));
    }
    for (const name of ['position', 'normal'] as const) {
      if (!morphTargets[0]?.[name]) continue;
      geometry.morphAttributes[name] = morphTargets.map((target) => this.attributeOf(target[name] as Float32Array, 3));
    }
    geometry.morphTargetsRelative = true;
    geometry.boundingBox = new Box3();
    geometry.boundingBox.min.fromArray(box);
    geometry.boundingBox.max.fromArray(box, 3);
    geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
    this.buffers.share(geometry);
    return geometry;
  }

  private attributeOf(array: ModelArray, size: number): BufferAttribute {
    const attribute = this.attributes.get(array) ?? new BufferAttribute(array, size);
    this.attributes.set(array, attribute);
    return attribute;
  }
}
