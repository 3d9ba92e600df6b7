import { Ray, type Vector2, Vector3 } from 'three';
import { checkFunction, checkNumber, invalid, NOT_NEGATIVE, withDefaults } from '../../shared/check.js';
import type { Component } from '../core/component.js';
import type { Camera } from '../scene/camera.js';
import { toTuple, type VectorLike } from '../values/vector.js';

/** A three.js `Ray`, or anything like it. The direction may have any length. */
export interface RayLike {
  origin: VectorLike;
  direction: VectorLike;
}

export interface RaycastOptions {
  /** Hits nearer to the origin than this many metres are passed over. */
  near?: number;
  far?: number;
  /** Only components for which this returns true are tested. */
  filter?(component: Component): boolean;
}

export interface RayHit {
  component: Component;
  /** Which instance of a batch, or which particle of a crowd. */
  id: number | undefined;
  /** Metres from the ray's origin. */
  distance: number;
  point: Vector3;
  /** The triangle's, in world space, on the side that the ray came from. */
  normal: Vector3;
  /** None if the primitive has no texture coordinates. */
  uv: Vector2 | undefined;
  /** The name of the part's node. */
  node: string;
  /** An index into the parts of the model's LOD 0. */
  part: number;
  /** The triangle's number in the part's primitive. */
  triangle: number;
}

const RAYCAST_DEFAULTS = { near: 0, far: Infinity };

/** One ray on its way through a world's targets. All of it is in world space. */
export class RayQuery {
  readonly ray = new Ray();
  near: number;
  /** Where only the nearest hit is wanted, this shrinks to each one that is found. */
  far: number;
  /** @internal */
  readonly hits: RayHit[] = [];
  private readonly filter: RaycastOptions['filter'];

  /** @internal */
  constructor(
    ray: RayLike,
    options: RaycastOptions,
    private readonly wantsAll: boolean,
  ) {
    const { near, far, filter } = withDefaults('a raycast', options, RAYCAST_DEFAULTS, ['filter']);
    this.ray.origin.fromArray(toTuple("the ray's origin", ray?.origin));
    const direction = toTuple("the ray's direction", ray.direction);
    const length = Math.hypot(...direction);
    if (length === 0) throw invalid("the ray's direction", 'longer than zero', direction);
    this.ray.direction.fromArray(direction).divideScalar(length);
    this.near = checkNumber('near', near, NOT_NEGATIVE);
    this.far = far === Infinity ? far : checkNumber('far', far, { min: near });
    this.filter = filter === undefined ? filter : checkFunction('filter', filter);
  }

  /** @internal Leaves out what lies before the camera's near plane or beyond its far one. */
  clipTo(camera: Camera): this {
    const start = camera.project(this.ray.origin).z;
    const depthPerMetre = camera.project(this.ray.at(1, new Vector3())).z - start;
    this.near = Math.max(this.near, (camera.near - start) / depthPerMetre);
    this.far = Math.min(this.far, (camera.far - start) / depthPerMetre);
    return this;
  }

  accepts(component: Component): boolean {
    return !this.filter || this.filter(component);
  }

  /** Whether the ray passes through a sphere between `near` and `far`. It may say yes just beyond either. */
  reachesSphere(x: number, y: number, z: number, radius: number): boolean {
    const { origin, direction } = this.ray;
    const toX = x - origin.x;
    const toY = y - origin.y;
    const toZ = z - origin.z;
    const along = toX * direction.x + toY * direction.y + toZ * direction.z;
    if (along + radius < this.near || along - radius > this.far) return false;
    const offX = toX - along * direction.x;
    const offY = toY - along * direction.y;
    const offZ = toZ - along * direction.z;
    return offX * offX + offY * offY + offZ * offZ <= radius * radius;
  }

  /** Records a hit between `near` and `far`. */
  add(hit: RayHit): void {
    if (!this.wantsAll) {
      this.hits.length = 0;
      this.far = hit.distance;
    }
    this.hits.push(hit);
  }
}
