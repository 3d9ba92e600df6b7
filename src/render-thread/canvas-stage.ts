import { type Camera, type Object3D, Scene, type WebGLRenderer } from 'three';
import { checkFunction } from '../shared/check.js';
import type { Viewport } from '../shared/input.js';
import { Listeners } from '../shared/listeners.js';
import type { FramesInFlight } from './backend/frames-in-flight.js';
import type { GpuTimer } from './backend/gpu-timer.js';
import { StageRoot } from './backend/stage-root.js';
import type { DrawingStage } from './core/frame-loop.js';
import type { Frame } from './core/proxy.js';
import { StageView } from './scene/stage-view.js';

/** What the set-up of your own render worker builds on. */
export interface RenderStage {
  readonly renderer: WebGLRenderer;
  /** Add your own objects to it. The world's lights, fog and environment apply to them too. */
  readonly scene: Scene;
  /** `world.camera`, blended. It is another object after a change of projection, so read it each frame. */
  readonly camera: Camera;
  /** The page's address. A worker's own relative URLs start from its script. */
  readonly baseUrl: string;
  /** Calls `callback` before each draw, when the proxies and the camera are final. Returns a function that stops it. */
  onFrame(callback: (frame: Readonly<Frame>) => void): () => void;
  /** Calls `callback` now, and whenever the canvas has been resized. Returns a function that stops it. */
  onResize(callback: (viewport: Readonly<Viewport>) => void): () => void;
  /** Has `draw` called in place of `renderer.render(scene, camera)`. With no argument, that is called again. */
  drawWith(draw?: (camera: Camera) => void): void;
  /** With `drawOnDemand`, says that something of your own has changed, so that the next frame is drawn. */
  requestFrame(): void;
}

/** The renderer, scene and camera of a render worker that owns its canvas. */
export class CanvasStage implements DrawingStage, RenderStage {
  readonly scene = new Scene();
  readonly guest = false;
  errorScale = 1;
  framesInFlight: FramesInFlight | undefined;
  gpuTimer: GpuTimer | undefined;
  readonly view = new StageView();
  private readonly stageRoot = new StageRoot(this);
  readonly root: Object3D = this.stageRoot.content;
  private readonly listeners = new Listeners();
  private customDraw: ((camera: Camera) => void) | undefined;
  private viewport: Viewport = { width: 1, height: 1, pixelRatio: 1 };
  /** As the page gave it, and the share of its pixel ratio that is drawn. */
  private fullViewport = this.viewport;
  private scale = 1;
  private isResized = false;
  private isRequested = false;

  constructor(
    readonly renderer: WebGLRenderer,
    readonly baseUrl: string,
    private readonly drawsOnDemand: boolean,
  ) {
    this.scene.add(this.stageRoot.object);
    // A parent that updates its matrix forces every child to, each frame.
    this.scene.matrixAutoUpdate = this.stageRoot.object.matrixAutoUpdate = false;
  }

  get camera(): Camera {
    return this.view.camera;
  }

  get offscreen(): boolean {
    return this.stageRoot.offscreen;
  }

  // These four are bound, so that a set-up may destructure its stage.
  readonly onFrame: RenderStage['onFrame'] = (callback) => this.listeners.add('frame', callback);

  readonly onResize: RenderStage['onResize'] = (callback) => {
    const stop = this.listeners.add('resize', callback);
    callback(this.viewport);
    return stop;
  };

  readonly drawWith: RenderStage['drawWith'] = (draw) => {
    this.customDraw = draw === undefined ? draw : checkFunction('the argument of drawWith()', draw);
    // The likely answer, for the shaders that are asked for before the next draw tells.
    this.stageRoot.offscreen = draw !== undefined;
  };

  readonly requestFrame = (): void => {
    this.isRequested = true;
  };

  /** Takes effect with the next frame, because resizing clears the canvas. */
  resize(viewport = this.fullViewport, scale = this.scale): void {
    this.fullViewport = viewport;
    this.scale = scale;
    this.isResized = true;
  }

  beginFrame(): boolean {
    const isDue = this.isRequested || this.isResized || !this.drawsOnDemand;
    this.renderer.info.reset();
    if (this.isResized) this.fitCanvas();
    this.isRequested = this.isResized = false;
    return isDue;
  }

  draw(frame: Readonly<Frame>): void {
    this.listeners.call('frame', frame, reportError);
    if (this.customDraw) this.customDraw(this.camera);
    else this.renderer.render(this.scene, this.camera);
  }

  private fitCanvas(): void {
    const { width, height, pixelRatio } = this.fullViewport;
    const maxRatio = this.renderer.capabilities.maxTextureSize / Math.max(width, height);
    const fittingRatio = Math.min(pixelRatio, maxRatio) * this.scale;
    this.renderer.setDrawingBufferSize(
      Math.max(width, 1 / fittingRatio),
      Math.max(height, 1 / fittingRatio),
      fittingRatio,
    );
    this.view.setAspect(width / height);
    this.viewport = { width, height, pixelRatio: fittingRatio };
    this.listeners.call('resize', this.viewport, reportError);
  }
}
