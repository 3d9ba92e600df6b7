import { Matrix4, Quaternion, Ray, Vector3 } from 'three';
import { checkNumber, invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { facingRotation, type Pair, screenEdge } from '../../../shared/widgets/placement.js';
import { hitSurface, type SurfaceShape, surfacePoint } from '../../../shared/widgets/surface.js';
import type { World } from '../../core/world.js';
import type { SceneComponent } from '../../scene/scene-component.js';
import type { PanelSettings } from './panel-settings.js';

export interface PanelHit {
  /** In panel pixels from the top left. */
  x: number;
  y: number;
  /** In metres along the ray. It is 0 in screen space. */
  distance: number;
  /** In the world. In screen space it is the panel's position. */
  point: Vector3;
}

const MIDDLE: Pair = [0.5, 0.5];
const origin = /* @__PURE__ */ new Vector3();
const direction = /* @__PURE__ */ new Vector3();
const scale = /* @__PURE__ */ new Vector3();

/** As much of a panel as decides its surface. */
type Owner = SceneComponent & { readonly settings: Readonly<PanelSettings>; readonly size: Pair };

/** Where a panel's pixels are, in the world and on the canvas. `Panel` documents its methods. */
export class PanelSurface {
  constructor(private readonly panel: Owner) {}

  hitRay(ray: Ray, beyond: boolean): PanelHit | undefined {
    if (!ray?.origin || !ray.direction) throw invalid('the ray', 'a three.js Ray', ray);
    const { settings, size } = this.panel;
    if (settings.space === 'screen' || size[0] * size[1] === 0) return undefined;
    origin.copy(ray.origin).sub(this.panel.getWorldPosition(scale));
    direction.copy(ray.direction).normalize();
    // Pointers ask this of every panel in every tick, and most are nowhere near.
    if (!beyond && origin.lengthSq() - origin.dot(direction) ** 2 > this.reach ** 2) return undefined;
    return this.freeze()(ray, beyond);
  }

  /** `hitRay` for the surface as it is now, however the panel moves, bends or is resized later. */
  freeze(): (ray: Ray, beyond: boolean) => PanelHit | undefined {
    const { shape } = this;
    const { size, settings } = this.panel;
    const position = this.panel.getWorldPosition();
    const toLocal = this.getBasis().invert();
    return (ray, beyond) => {
      origin.copy(ray.origin).sub(position).applyMatrix4(toLocal);
      const point = ray.direction.clone().normalize();
      direction.copy(point).applyMatrix4(toLocal);
      const hit = hitSurface(shape, origin, direction, { twoSided: settings.twoSided, beyond });
      if (!hit) return undefined;
      point.multiplyScalar(hit.along).add(ray.origin);
      return { x: hit.u * size[0], y: hit.v * size[1], distance: hit.along, point };
    };
  }

  hitCanvas(x: number, y: number, beyond: boolean): PanelHit | undefined {
    if (this.panel.settings.space === 'world')
      return this.hitRay(this.world.camera.rayThrough(x, y, new Ray()), beyond);
    const corner = this.pixelToCanvas(0, 0, new Vector3());
    const hit = { x: checkNumber('x', x) - corner.x, y: checkNumber('y', y) - corner.y };
    const isInside = hit.x >= 0 && hit.y >= 0 && hit.x < this.panel.size[0] && hit.y < this.panel.size[1];
    return corner.z > 0 && (isInside || beyond)
      ? { ...hit, distance: 0, point: this.panel.getWorldPosition() }
      : undefined;
  }

  pixelToWorld(x: number, y: number, target: Vector3): Vector3 {
    const [width, height] = this.panel.size;
    const point = surfacePoint(this.shape, checkNumber('x', x) / (width || 1), checkNumber('y', y) / (height || 1));
    return target.fromArray(point).applyMatrix4(this.getBasis()).add(this.panel.getWorldPosition());
  }

  pixelToCanvas(x: number, y: number, target: Vector3): Vector3 {
    const { camera, viewport } = this.world;
    const { space, anchor, offset } = this.panel.settings;
    if (space === 'world') return camera.project(this.pixelToWorld(x, y, target), target);
    if (anchor) target.set(0, 0, 1);
    else camera.project(this.panel.getWorldPosition(target), target);
    const place = { anchor, offset, size: this.panel.size, pivot: this.pivot };
    target.x = screenEdge(place, 0, viewport.width, target.x) + checkNumber('x', x);
    target.y = screenEdge(place, 1, viewport.height, target.y) + checkNumber('y', y);
    return target;
  }

  get shape(): SurfaceShape {
    const { metresPerPixel, pivot } = this;
    const { size } = this.panel;
    return { width: size[0] * metresPerPixel, height: size[1] * metresPerPixel, arc: this.panel.settings.arc, pivot };
  }

  private get metresPerPixel(): number {
    const { width, pixelsPerMeter } = this.panel.settings;
    return width === 'auto' ? 1 / pixelsPerMeter : width / (this.panel.size[0] || 1);
  }

  private get pivot(): Pair {
    const { pivot, space, anchor } = this.panel.settings;
    return pivot === 'auto' ? (space === 'screen' && anchor) || MIDDLE : pivot;
  }

  /** No point of the surface is further than this from the panel's position. */
  private get reach(): number {
    const { pivot } = this;
    const { size } = this.panel;
    const { x, y, z } = this.panel.getWorldScale(scale);
    const pixels = size[0] * (0.5 + Math.abs(pivot[0] - 0.5)) + size[1] * (0.5 + Math.abs(pivot[1] - 0.5));
    return pixels * this.metresPerPixel * Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
  }

  private get world(): World {
    if (this.panel.world) return this.panel.world;
    throw new TwinloopError('INVALID_STATE', 'this Panel has no camera to go by. Add it to a world first.');
  }

  /** The rotation and the scale. The position is kept apart, so that nothing is lost far from the origin. */
  private getBasis(): Matrix4 {
    const { faceCamera } = this.panel.settings;
    const turn = new Quaternion();
    if (faceCamera) turn.fromArray(facingRotation(faceCamera, this.world.camera.getWorldQuaternion(turn), []));
    else this.panel.getWorldQuaternion(turn);
    return new Matrix4().makeRotationFromQuaternion(turn).scale(this.panel.getWorldScale());
  }
}
