import { type Camera, Frustum, Matrix4, Vector2 } from 'three';
import type { Pass } from '../../shared/materials/shader-map.js';
import { createDetail } from '../assets/proxies.js';
import { readViewportSize } from '../backend/viewport.js';
import type { ProxyContext } from '../core/proxy.js';

const size = new Vector2();
const toClip = new Matrix4();

/** What all batches need to know of the cameras to choose generated levels: how large a pixel is, and which is which. */
export class Viewer {
  /** Goes up with each camera that the batches are prepared for, in each frame. */
  preparations = 0;
  /** The effective one, in this frame. */
  private pixelError = 0;
  private canvasHeight = 1;
  /** The main camera's viewport, as a share of the canvas's height, and the greatest that a draw has found since. */
  private heightShare = 1;
  private drawnShare = 0;
  /** The main camera's, as it was when the batches were prepared. */
  private readonly frustum = new Frustum();
  private prepared: Camera | undefined;
  /** three has one object for every camera that draws colours, and others for the lights. */
  private colorFrustum: Frustum | undefined;
  private readonly detail;

  constructor(private readonly context: ProxyContext) {
    this.detail = context.service(createDetail);
    context.frameTasks.add(this.beginFrame);
  }

  /** The `tolerance` of the camera that batches are being prepared for. */
  tolerance(): number {
    const { camera, sideView } = this.context;
    if (camera !== this.prepared) {
      this.prepared = camera;
      this.preparations++;
      toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
      this.frustum.setFromProjectionMatrix(toClip, camera.coordinateSystem, camera.reversedDepth);
    }
    return this.pixelError / (sideView?.size.y ?? this.canvasHeight * this.heightShare);
  }

  /** That of another camera, during its draw. A shadow's bias does not cover more than a texel. */
  toleranceOf(camera: Camera, pass: Pass): number {
    const error = pass === 'color' ? this.pixelError : Math.min(this.pixelError, 1);
    return error / readViewportSize(this.context.renderer, camera, size).y;
  }

  /** Call it during a draw of the main camera. A host may draw into part of the canvas, or into a target of any size. */
  noteDraw(): void {
    const { renderer, camera, sideView } = this.context;
    if (!sideView)
      this.drawnShare = Math.max(this.drawnShare, readViewportSize(renderer, camera, size).y / this.canvasHeight);
    if (this.drawnShare > this.heightShare) this.context.requestFrame();
  }

  /** Whose frustum three is culling with. A main camera that a host has moved since it was prepared is `other`. */
  kindOf(frustum: Frustum): 'main' | 'shadow' | 'other' {
    if (this.colorFrustum && frustum !== this.colorFrustum) return 'shadow';
    const { planes } = this.frustum;
    for (let at = 0; at < planes.length; at++) if (!planes[at].equals(frustum.planes[at])) return 'other';
    this.colorFrustum = frustum;
    return 'main';
  }

  dispose(): void {
    this.context.frameTasks.delete(this.beginFrame);
  }

  private readonly beginFrame = (): void => {
    const { renderer, errorScale = 1 } = this.context;
    this.pixelError = this.detail.pixelError * errorScale;
    this.canvasHeight = renderer.domElement.height || 1;
    this.heightShare = this.drawnShare || this.heightShare;
    this.drawnShare = 0;
    this.prepared = undefined;
  };
}

export const createViewer = (context: ProxyContext) => new Viewer(context);
