import { type Camera, DirectionalLight, Group, HemisphereLight, Scene, WebGLRenderer } from 'three';
import { TwinloopError } from '../shared/errors.js';
import type { Viewport } from '../shared/input.js';
import type { RenderSettings } from '../shared/render-settings.js';
import type { Stage } from './proxy.js';
import { StageView } from './scene/stage-view.js';

/** The renderer, scene and camera of a render worker that owns its canvas. */
export class CanvasStage implements Stage {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  readonly root = new Group();
  readonly view = new StageView();
  private viewportDue: Viewport | undefined;

  constructor(canvas: OffscreenCanvas, { antialias }: RenderSettings) {
    const context = canvas.getContext('webgl2', { antialias, alpha: false, powerPreference: 'high-performance' });
    if (!context) {
      const remedy = 'Use a current browser with hardware acceleration on.';
      throw new TwinloopError('NO_WEBGL2', `this browser gave no WebGL2 context to a worker. ${remedy}`);
    }
    this.renderer = new WebGLRenderer({ canvas, context });
    // A frame may draw into render targets first, and its figures count them all.
    this.renderer.info.autoReset = false;
    this.scene.add(this.root, ...defaultLights());
    // A parent that updates its matrix forces every child to, each frame.
    this.scene.matrixAutoUpdate = this.root.matrixAutoUpdate = false;
  }

  get camera(): Camera {
    return this.view.camera;
  }

  /** Takes effect with the next frame, because resizing clears the canvas. */
  resize(viewport: Viewport): void {
    this.viewportDue = viewport;
  }

  beginFrame(): void {
    this.renderer.info.reset();
    if (!this.viewportDue) return;
    const { width, height, pixelRatio } = this.viewportDue;
    this.viewportDue = undefined;
    const fittingRatio = Math.min(pixelRatio, this.renderer.capabilities.maxTextureSize / Math.max(width, height));
    this.renderer.setDrawingBufferSize(
      Math.max(width, 1 / fittingRatio),
      Math.max(height, 1 / fittingRatio),
      fittingRatio,
    );
    this.view.setAspect(width / height);
  }

  draw(): void {
    this.renderer.render(this.scene, this.camera);
  }
}

/** A neutral rig, so that a first model is not black. */
function defaultLights() {
  const key = new DirectionalLight(0xffffff, 2);
  key.position.set(1, 2, 1.5);
  return [new HemisphereLight(0xffffff, 0x606060, 1.5), key];
}
