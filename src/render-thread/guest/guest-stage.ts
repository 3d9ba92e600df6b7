import { type Camera, Matrix4, type Object3D, type Scene, type WebGLRenderer } from 'three';
import { invalid } from '../../shared/check.js';
import { reverseDepth } from '../backend/renderer-access.js';
import { StageRoot } from '../backend/stage-root.js';
import { refreshWorldMatrix } from '../backend/world-matrix.js';
import type { Stage } from '../core/proxy.js';
import { checkCamera, type HostCamera } from './host-camera.js';

/** The parts of a three.js app that a world is attached to. */
export interface Host {
  renderer: WebGLRenderer;
  scene: Scene;
  /** Perspective or orthographic. */
  camera: Camera;
}

/** A host's renderer, scene and camera, as proxies see them. */
export class GuestStage implements Stage {
  readonly renderer: WebGLRenderer;
  readonly scene: Scene;
  camera: HostCamera;
  readonly guest = true;
  readonly stageRoot = new StageRoot(this);
  readonly root: Object3D = this.stageRoot.content;
  private readonly rootMatrix = new Matrix4();

  constructor(host: Host) {
    // By their flags, which a second copy of three.js sets too.
    if (!(host?.renderer as { isWebGLRenderer?: boolean })?.isWebGLRenderer) {
      throw invalid("the host's renderer", 'a WebGLRenderer', host?.renderer);
    }
    if (!host.scene?.isScene) throw invalid("the host's scene", 'a Scene', host.scene);
    this.renderer = host.renderer;
    this.scene = host.scene;
    this.camera = checkCamera(host.camera);
  }

  get offscreen(): boolean {
    return this.stageRoot.offscreen;
  }

  /** The host's draw would do this, but culling and sorting come before it. */
  updateMatrices(): void {
    const { camera } = this;
    if (this.renderer.capabilities.reversedDepthBuffer && !camera.reversedDepth) reverseDepth(camera);
    refreshWorldMatrix(camera);
    const { object } = this.stageRoot;
    refreshWorldMatrix(object);
    if (!object.matrixWorld.equals(this.rootMatrix)) object.updateWorldMatrix(false, true, true);
    this.rootMatrix.copy(object.matrixWorld);
  }

  /** Readies what the proxies have changed for the host's draw. */
  finishUpdate(): void {
    // Such a host updates only the matrices that it knows to have changed.
    if (!this.scene.matrixWorldAutoUpdate) this.stageRoot.object.updateMatrixWorld();
  }
}
