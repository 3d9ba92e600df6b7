import { type Ray, Raycaster, Vector2 } from 'three';
import type { Rectangle } from '../../shared/widgets/draw-list.js';
import type { ProxyContext } from '../core/proxy.js';
import { createPanelProbe } from './panel-probe.js';

export interface PickedPanel {
  /** Where a pointer meets it as it was last drawn, in panel pixels. `distance` is 0 in screen space. */
  hitCanvas(ray: Ray, u: number, v: number): { x: number; y: number; distance: number } | undefined;
}

/** For `context.shared`: the solid parts of each panel, by which the probe answers. Only an attached world has any. */
export function createPanelPicker(context: ProxyContext) {
  const areas = new Map<PickedPanel, readonly Rectangle[]>();
  const probe = context.service(createPanelProbe);
  const caster = new Raycaster();
  const pointer = new Vector2();

  probe.test = (u, v) => {
    caster.setFromCamera(pointer.set(2 * u - 1, 1 - 2 * v), context.camera);
    let nearest = Infinity;
    for (const [panel, solid] of areas) {
      const hit = solid.length > 0 ? panel.hitCanvas(caster.ray, u, v) : undefined;
      if (hit && hit.distance < nearest && solid.some((area) => holds(area, hit))) nearest = hit.distance;
    }
    return nearest === 0 || (nearest < Infinity && !probe.isOccluded(caster.ray, nearest));
  };

  return { areas, dispose: () => areas.clear() };
}

function holds({ x, y, width, height }: Rectangle, point: { x: number; y: number }): boolean {
  return point.x >= x && point.y >= y && point.x < x + width && point.y < y + height;
}
