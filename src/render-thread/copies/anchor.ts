import { type Camera, Matrix4, Object3D, Vector3 } from 'three';
import type { ProxyContext } from '../core/proxy.js';

/** In metres. A float is good to 2 micrometres at this distance. */
const STEP = 16;

const point = new Vector3();
const inverse = new Matrix4();

/**
 * The parent of draws whose shaders count from a point near the camera. three multiplies its matrix in doubles, so the
 * numbers that reach the GPU are small wherever the camera is. It moves in steps that are exact as floats.
 */
export class Anchor extends Object3D {
  override matrixAutoUpdate = false;

  /** `eye` is in the parent's space. */
  follow(eye: Vector3): void {
    point.copy(eye).divideScalar(STEP).round().multiplyScalar(STEP);
    if (point.equals(this.position)) return;
    this.position.copy(point);
    this.updateMatrix();
  }

  followCamera(camera: Camera): void {
    inverse.copy((this.parent as Object3D).matrixWorld).invert();
    this.follow(point.setFromMatrixPosition(camera.matrixWorld).applyMatrix4(inverse));
  }
}

/** For `context.shared`: one anchor for all the draws of a space, since three visits every object twice a frame. */
export function createSharedAnchor(_context: ProxyContext, space: Object3D) {
  const anchor = new Anchor();
  space.add(anchor);
  return { anchor, dispose: () => void anchor.removeFromParent() };
}
