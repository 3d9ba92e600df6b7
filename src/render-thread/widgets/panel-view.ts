import { Matrix4, Quaternion, Vector2, Vector3, Vector4, type WebGLRenderer } from 'three';
import { ViewVolume } from '../copies/view-volume.js';
import type { Stage } from '../core/proxy.js';

const matrix = new Matrix4();
const unused = new Vector3();
const size = new Vector2();
const viewport = new Vector4();

/** The camera and the canvas that panels are placed for, in the space of the stage's root. */
export class PanelView {
  readonly volume = new ViewVolume();
  /** For a camera that draws the panels as they are placed for this one, such as a host's mirror. */
  readonly otherVolume = new ViewVolume();
  readonly rotation = new Quaternion();
  readonly toClip = new Matrix4();
  /** In device pixels. Of the viewport, if the camera draws into only a part of the canvas. */
  readonly canvas = new Vector2();
  pixelRatio = 1;
  /** That viewport in CSS pixels, or zero. */
  private readonly part = new Vector2();
  private focal = 1;
  private perspective = true;

  /** Returns whether anything differs from the last call. */
  update({ camera, root, renderer }: Stage): boolean {
    const moved = this.volume.update(camera, root);
    const pixelRatio = renderer.getPixelRatio();
    if (this.part.x > 0) size.copy(this.part).multiplyScalar(pixelRatio).round();
    else renderer.getDrawingBufferSize(size);
    if (!moved && this.canvas.equals(size) && pixelRatio === this.pixelRatio) return false;
    this.canvas.copy(size);
    this.pixelRatio = pixelRatio;
    const { projectionMatrix } = camera;
    matrix.multiplyMatrices(camera.matrixWorldInverse, root.matrixWorld);
    this.toClip.multiplyMatrices(projectionMatrix, matrix);
    matrix.invert().decompose(unused, this.rotation, unused);
    this.focal = (Math.abs(projectionMatrix.elements[5]) * this.canvas.y) / 2;
    this.perspective = projectionMatrix.elements[15] === 0;
    return true;
  }

  /** Takes the viewport that the camera is about to draw into. Returns whether it differs from the last. */
  followViewport(renderer: WebGLRenderer): boolean {
    const { width, height } = renderer.getViewport(viewport);
    renderer.getSize(size);
    if (width === size.x && height === size.y) size.set(0, 0);
    else size.set(width, height);
    if (size.equals(this.part)) return false;
    this.part.copy(size);
    return true;
  }

  /** How many device pixels a metre spans at a point. */
  pixelsPerMeter({ x, y, z }: Vector3): number {
    return this.perspective ? this.focal / this.volume.distanceTo(x, y, z) : this.focal;
  }
}
