import { Mesh } from 'three';
import { QuadGeometry } from '../backend/quad-geometry.js';
import type { ProxyContext } from '../core/proxy.js';
import { bindMaterial } from '../materials/index.js';

/** None of these writes depth, so they follow other translucent things, which would paint over those in front. */
export const RENDER_ORDER = {
  world: { triangles: 1, lines: 2 },
  foreground: { triangles: Number.MAX_SAFE_INTEGER - 2, lines: Number.MAX_SAFE_INTEGER - 1 },
  labels: Number.MAX_SAFE_INTEGER,
};

/** One draw of quads that a factory places by itself. */
export function createQuadMesh(context: ProxyContext, order: number, options: Parameters<typeof bindMaterial>[2]) {
  const mesh = new Mesh(new QuadGeometry(context));
  mesh.frustumCulled = mesh.matrixAutoUpdate = mesh.visible = false;
  mesh.renderOrder = order;
  context.root.add(mesh);
  const binding = bindMaterial(context, mesh, options);
  return {
    mesh,
    binding,
    show(count: number): void {
      mesh.geometry.setQuadCount(count);
      mesh.visible = count > 0;
    },
    dispose(): void {
      binding.dispose();
      mesh.removeFromParent();
      mesh.geometry.dispose();
    },
  };
}
