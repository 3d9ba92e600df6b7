import { type Camera, Frustum, Matrix4, type Object3D, Vector3 } from 'three';

const PLANE_VALUES = 4;
const NEAR = 5 * PLANE_VALUES;
const toView = new Matrix4();
const toClip = new Matrix4();
const frustum = new Frustum();

/**
 * What one camera sees: the frustum test and the distances for everything that is drawn in numbers. It works in
 * doubles, in the space of the object that `update` is given, and allocates nothing.
 */
export class ViewVolume {
  /** Where the camera is. */
  readonly eye = new Vector3();
  private readonly clip = new Matrix4();
  /** Scaled so that its longest axis is 1. */
  private readonly toView = new Matrix4();
  /** The normal and the constant of each of the frustum's planes. */
  readonly planes = new Float64Array(frustum.planes.length * PLANE_VALUES);
  /** The share of the view's height that a sphere of radius 1 fills, from 1 metre away. */
  magnification = 0;
  perspective = true;
  /** How far a drawn surface may stray from its model, as a share of the view's height. */
  tolerance = 0;
  /** Whether the camera is a light's. */
  isShadow = false;

  /** Takes the camera's present view. Returns whether it differs from the last. */
  update(camera: Camera, space: Object3D): boolean {
    const { projectionMatrix } = camera;
    toView.multiplyMatrices(camera.matrixWorldInverse, space.matrixWorld);
    toClip.multiplyMatrices(projectionMatrix, toView);
    if (this.magnification > 0 && toClip.equals(this.clip)) return false;
    this.clip.copy(toClip);
    frustum.setFromProjectionMatrix(toClip, camera.coordinateSystem, camera.reversedDepth);
    for (let index = 0; index < frustum.planes.length; index++) {
      const { normal, constant } = frustum.planes[index];
      normal.toArray(this.planes, index * PLANE_VALUES);
      this.planes[index * PLANE_VALUES + 3] = constant;
    }
    this.perspective = projectionMatrix.elements[15] === 0;
    const scale = toView.getMaxScaleOnAxis();
    this.magnification = Math.abs(projectionMatrix.elements[5]) * (this.perspective ? 1 : scale);
    this.toView.copy(toView).multiplyScalar(1 / scale);
    this.eye.setFromMatrixPosition(toView.invert());
    return true;
  }

  /** How far inside the nearest plane a point is. A sphere is in view above -radius, and wholly so above radius. */
  clearance(x: number, y: number, z: number): number {
    const { planes } = this;
    let least = Infinity;
    for (let at = 0; at < planes.length; at += PLANE_VALUES) {
      const distance = planes[at] * x + planes[at + 1] * y + planes[at + 2] * z + planes[at + 3];
      if (distance < least) least = distance;
    }
    return least;
  }

  /** Whether any of a sphere may be in view. */
  sees(x: number, y: number, z: number, radius: number): boolean {
    // With no branch, since things come in no order that the CPU could predict.
    const { planes } = this;
    const isBehind = (at: number) =>
      +(planes[at] * x + planes[at + 1] * y + planes[at + 2] * z + planes[at + 3] < -radius);
    return (isBehind(0) | isBehind(4) | isBehind(8) | isBehind(12) | isBehind(16) | isBehind(20)) === 0;
  }

  /** How far behind the near plane a point is. */
  depthOf(x: number, y: number, z: number): number {
    const { planes } = this;
    return planes[NEAR] * x + planes[NEAR + 1] * y + planes[NEAR + 2] * z + planes[NEAR + 3];
  }

  /** In units of the space's longest axis, so that a squashed space gives no coarser LODs. */
  distanceTo(x: number, y: number, z: number): number {
    const m = this.toView.elements;
    const across = m[0] * x + m[4] * y + m[8] * z + m[12];
    const up = m[1] * x + m[5] * y + m[9] * z + m[13];
    const ahead = m[2] * x + m[6] * y + m[10] * z + m[14];
    return Math.sqrt(across * across + up * up + ahead * ahead);
  }

  isSameAs(other: ViewVolume): boolean {
    return this.clip.equals(other.clip);
  }
}
