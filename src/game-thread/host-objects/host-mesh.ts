import { Matrix4 } from 'three';
import { TwinloopError } from '../../shared/errors.js';
import { HOST_SURFACE_PROXY, type HostSurface, type SurfaceReply } from '../../shared/host-objects/records.js';
import { createModel } from '../assets/create-model.js';
import type { Model } from '../assets/model.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { World } from '../core/world.js';
import { defineMaterial, type Material } from '../materials/index.js';
import type { PaintLayer } from '../paint/paint-layer.js';
import { PaintableComponent } from '../paint/paintable-component.js';
import type { RayQuery } from '../raycast/ray-query.js';
import { addRayTarget } from '../raycast/ray-targets.js';
import { raycastModel } from '../raycast/raycast-model.js';
import { HostObject } from './host-object.js';
import { HostPaint } from './host-paint.js';
import { followHost } from './host-pose.js';

const matrix = /* @__PURE__ */ new Matrix4();

/**
 * Copies the triangles of the host's object of that name, and adds to the world a mesh that stands for it.
 *
 * @example
 * const floor = await loadHostMesh(world, 'floor');
 * const rain = emitter({ ...falling, update: [gravity(), collideMesh({ mesh: floor })] });
 * floor.paintSphere({ center: [0, 0, 0], radius: 1, color: 'red' });
 */
export async function loadHostMesh(world: World, name: string): Promise<HostMesh> {
  // Asked for first, so that the pose is known by the time the triangles are.
  const anchor = world.add(new HostObject(name));
  const request = new SurfaceRequest(name);
  try {
    const reply = await world.add(request).reply;
    if (typeof reply === 'string') throw new TwinloopError('INVALID_ARGUMENT', reply);
    return world.add(new HostMesh(name, reply));
  } finally {
    world.remove(request);
    world.remove(anchor);
  }
}

/** Stands for an object that the host draws. It follows that, rays hit it, and its paint shows on the host's meshes. */
export class HostMesh extends PaintableComponent {
  readonly proxy = undefined;
  readonly model: Model;
  readonly #ranges: HostSurface['ranges'];
  #paint: HostPaint | undefined;

  /** @internal */
  constructor(
    override readonly name: string,
    { ranges, ...arrays }: HostSurface,
  ) {
    super();
    this.model = createModel({ ...arrays, name }, defineMaterial({ twoSided: true }));
    this.#ranges = ranges;
  }

  /** Its model's, which rays and exports use. The host draws with its own. */
  get materials(): readonly Material[] {
    return this.model.materials;
  }

  /** @internal */
  override onAdd(link: ComponentLink): void {
    followHost(link, this.name, this);
    addRayTarget(link, this);
    if (this.#paint) link.own(this.#paint);
  }

  /** @internal */
  raycast(query: RayQuery): void {
    if (!this.shown || !query.accepts(this)) return;
    raycastModel(query, { model: this.model, matrix: this.getWorldMatrix(matrix), component: this });
  }

  /** @internal */
  protected override showPaint(layer: PaintLayer | undefined): void {
    const paint = layer && new HostPaint(layer, { name: this.name, ranges: this.#ranges });
    if (paint) this.link?.own(paint);
    if (this.#paint) this.link?.release(this.#paint);
    this.#paint = paint;
  }
}

class SurfaceRequest extends Component {
  readonly proxy = HOST_SURFACE_PROXY;
  readonly reply = new Promise<SurfaceReply>((resolve) => {
    this.onReply = resolve;
  });

  constructor(private readonly name: string) {
    super();
  }

  override onAdd({ renderSettings }: ComponentLink): void {
    if (renderSettings) return;
    throw new TwinloopError('INVALID_STATE', `a world that is stepped by hand has no host to ask for "${this.name}".`);
  }

  override describe(): string {
    return this.name;
  }
}
