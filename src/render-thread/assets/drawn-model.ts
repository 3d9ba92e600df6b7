import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  InstancedBufferGeometry,
  Sphere,
  Vector3,
  type WebGLRenderer,
} from 'three';
import {
  ATTRIBUTE_SIZES,
  type ModelData,
  type Primitive,
  type VertexAttributes,
} from '../../shared/assets/model-data.js';
import { type ModelArray, replaceArrays, type StoredModel, viewArray } from '../../shared/assets/stored-model.js';
import { originOf } from '../../shared/meshes/model-parts.js';
import { SharedBuffers } from '../backend/shared-buffers.js';
import type { ProxyContext } from '../core/proxy.js';
import { createLevelMaker } from './levels/level-maker.js';
import { joinLevels, type ModelLevels } from './levels/model-levels.js';
import { createDetail, type ModelProxy } from './proxies.js';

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
  /** @internal They arrive a while after `requestLevels`, if the model gains from any. */
  levels: ModelLevels | undefined;
  private making: AbortController | undefined;
  private readonly attributes = new Map<ModelArray, BufferAttribute>();
  private readonly buffers = new SharedBuffers();

  /** @internal */
  constructor(
    private readonly context: ProxyContext,
    { data, arrays }: StoredModel,
  ) {
    const { heap, renderer } = context;
    this.data = replaceArrays<number>(data as ModelData, (index) => viewArray(heap, arrays[index]));
    this.origin = new Vector3().fromArray(originOf(this.data));
    this.farOrigin = this.origin.lengthSq() > 0 ? [...this.origin, 0] : undefined;
    this.renderer = renderer;
  }

  /** A geometry for the caller to extend and to dispose. It shares its GPU buffers with the others of `primitive`. */
  createGeometry(primitive: number): BufferGeometry {
    return this.fill(new BufferGeometry(), this.data.primitives[primitive]);
  }

  createInstancedGeometry(primitive: number, data = this.data): InstancedBufferGeometry {
    return this.fill(new InstancedBufferGeometry(), data.primitives[primitive]);
  }

  /** @internal Only the first call counts. `blends` says for each material whether the order of triangles shows. */
  requestLevels(blends: readonly boolean[]): void {
    if (this.making) return;
    this.making = new AbortController();
    const { context, data } = this;
    const making = context.service(createLevelMaker).make(data, blends, this.making.signal);
    context.service(createDetail).work = making.then((made) => {
      if (!made?.errors.length) return;
      this.levels = joinLevels(data, made);
      context.requestFrame();
    });
  }

  dispose(): void {
    this.making?.abort();
    this.buffers.dispose();
  }

  private fill<Geometry extends BufferGeometry>(geometry: Geometry, primitive: Primitive): Geometry {
    const { attributes, index, morphTargets, box } = primitive;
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
