import { Ray, Vector3 } from 'three';
import type { World } from '../../core/world.js';
import type { Camera } from '../../scene/camera.js';
import type { Panel } from '../panel/panel.js';
import type { PanelHit } from '../panel/panel-surface.js';
import type { Widget } from '../tree/widget.js';
import { hasBackground, isInteractive } from './solid.js';

/** A mesh must be nearer than a panel by this share to block it, so that the wall behind a screen does not. */
const CLEARANCE = 1e-4;

export interface Pixel {
  x: number;
  y: number;
}

/** Where a pointer points. */
export interface Aim {
  /** Whether it is steered in the world, and not on the canvas. */
  readonly isRay: boolean;
  /** Called before the others, to follow what the pointer is fixed to. Returns whether it can reach any panel. */
  prepare(): boolean;
  hit(panel: Panel, beyond: boolean): PanelHit | undefined;
  /** Returns a function that tells where it points then, on the panel as that is seen now. */
  freeze(panel: Panel): () => Pixel | undefined;
  meetsMesh(before: number): boolean;
}

export interface Target extends PanelHit {
  panel: Panel;
  widget: Widget | undefined;
}

/** The aim of a mouse or a finger. */
export class CanvasAim implements Aim {
  x = 0;
  y = 0;
  blocked = false;
  private readonly ray = new Ray();

  constructor(private readonly world: World) {}

  get isRay(): boolean {
    return this.world.input.pointerLocked;
  }

  prepare(): boolean {
    this.world.camera.rayThrough(this.x, this.y, this.ray);
    return !this.blocked;
  }

  hit(panel: Panel, beyond: boolean): PanelHit | undefined {
    const { camera, input } = this.world;
    // A locked mouse stands in the middle, where a crosshair would take every click.
    if (panel.settings.space === 'screen')
      return input.pointerLocked ? undefined : panel.hitCanvas(this.x, this.y, beyond);
    const hit = panel.hitRay(this.ray, beyond);
    if (!hit || beyond) return hit;
    const depth = camera.project(hit.point).z;
    return depth >= camera.near && depth <= camera.far ? hit : undefined;
  }

  freeze(panel: Panel): () => Pixel | undefined {
    if (panel.settings.space === 'screen') {
      const corner = panel.pixelToCanvas(0, 0);
      return () => ({ x: this.x - corner.x, y: this.y - corner.y });
    }
    const hitRay = panel.surface.freeze();
    if (this.isRay) return () => hitRay(this.ray, true);
    const rayThrough = freezeView(this.world.camera);
    return () => hitRay(rayThrough(this.x, this.y), true);
  }

  meetsMesh(before: number): boolean {
    return this.world.pick(this, { far: before }) !== undefined;
  }
}

/** `rayThrough` for the camera as it is now. Rays that are scaled to one depth are linear in the pixel. */
function freezeView(camera: Camera): (x: number, y: number) => Ray {
  const forward = new Vector3(0, 0, -1).applyQuaternion(camera.getWorldQuaternion());
  const [corner, across, down] = [camera.rayThrough(0, 0), camera.rayThrough(1, 0), camera.rayThrough(0, 1)];
  for (const { direction } of [corner, across, down]) direction.divideScalar(direction.dot(forward));
  for (const step of [across, down]) step.set(step.origin.sub(corner.origin), step.direction.sub(corner.direction));
  return (x, y) => {
    const ray = corner.clone();
    ray.origin.addScaledVector(across.origin, x).addScaledVector(down.origin, y);
    ray.direction.addScaledVector(across.direction, x).addScaledVector(down.direction, y);
    return ray;
  };
}

/** The foremost panel that is solid where `aim` meets it, unless a mesh is in the way. */
export function findTarget(panels: Iterable<Panel>, aim: Aim): Target | undefined {
  let best: Target | undefined;
  for (const panel of panels) {
    const hit = isInteractive(panel) ? aim.hit(panel, false) : undefined;
    if (!hit || (best && !isInFront(panel, hit, best))) continue;
    const widget = panel.tree.hitTest(hit.x, hit.y);
    if (hasBackground(panel) || widget?.solid) best = { ...hit, panel, widget };
  }
  // Last, as it costs the most.
  return best?.panel.settings.space === 'world' && aim.meetsMesh(best.distance * (1 - CLEARANCE)) ? undefined : best;
}

function isInFront({ settings }: Panel, { distance }: PanelHit, other: Target): boolean {
  const otherSettings = other.panel.settings;
  if (settings.space !== otherSettings.space) return settings.space === 'screen';
  return settings.space === 'screen' ? settings.order >= otherSettings.order : distance <= other.distance;
}
