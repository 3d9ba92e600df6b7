import { Box3, type BufferAttribute, type BufferGeometry, Matrix4, Mesh, Ray, type Raycaster, Vector3 } from 'three';
import { originalOf } from './painted-mesh.js';

/** A large geometry has a box for each run of this many corners. */
const RUN_CORNERS = 3 * 256;

const runsByGeometry = new WeakMap<BufferGeometry, { state: unknown[]; boxes: Box3[] }>();
const localRay = /* @__PURE__ */ new Ray();
const toLocal = /* @__PURE__ */ new Matrix4();
const point = /* @__PURE__ */ new Vector3();

/** Whether a ray meets one of a host's meshes. three tries every triangle, so it is given only the runs on the ray. */
export function isMeshHit(mesh: Mesh, raycaster: Raycaster): boolean {
  const isHit = () => raycaster.intersectObject(mesh, false).length > 0;
  const geometry = originalOf(mesh.geometry);
  const corners = (geometry.index ?? geometry.attributes.position).count;
  // A skin, instances and a host's own search each replace `raycast`.
  const isPlain = mesh.raycast === Mesh.prototype.raycast && !mesh.morphTargetInfluences;
  if (!isPlain || corners <= RUN_CORNERS) return isHit();
  localRay.copy(raycaster.ray).applyMatrix4(toLocal.copy(mesh.matrixWorld).invert());
  const { drawRange } = mesh.geometry;
  const { start, count } = drawRange;
  try {
    return boxesOf(geometry, corners).some((box, run) => {
      if (!localRay.intersectsBox(box)) return false;
      drawRange.start = Math.max(run * RUN_CORNERS, start);
      drawRange.count = Math.min((run + 1) * RUN_CORNERS, start + count) - drawRange.start;
      return drawRange.count > 0 && isHit();
    });
  } finally {
    Object.assign(drawRange, { start, count });
  }
}

function boxesOf(geometry: BufferGeometry, corners: number): Box3[] {
  const { index, attributes } = geometry;
  const { position } = attributes;
  const state = [position, ('data' in position ? position.data : position).version, index, index?.version];
  const known = runsByGeometry.get(geometry);
  if (known?.state.every((part, at) => part === state[at])) return known.boxes;
  const boxes = Array.from({ length: Math.ceil(corners / RUN_CORNERS) }, () => new Box3());
  for (let corner = 0; corner < corners; corner++) {
    point.fromBufferAttribute(position as BufferAttribute, index ? index.getX(corner) : corner);
    boxes[Math.floor(corner / RUN_CORNERS)].expandByPoint(point);
  }
  runsByGeometry.set(geometry, { state, boxes });
  return boxes;
}
