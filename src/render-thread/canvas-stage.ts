import {
  ACESFilmicToneMapping,
  AgXToneMapping,
  type Camera,
  CineonToneMapping,
  LinearToneMapping,
  NeutralToneMapping,
  NoToneMapping,
  type Object3D,
  ReinhardToneMapping,
  Scene,
  WebGLRenderer,
} from 'three';
import { checkFunction } from '../shared/check.js';
import { TwinloopError } from '../shared/errors.js';
import type { Viewport } from '../shared/input.js';
import { Listeners } from '../shared/listeners.js';
import type { RenderSettings } from '../shared/render-settings.js';
import { StageRoot } from './backend/stage-root.js';
import type { Frame, Stage } from './core/proxy.js';
import { CanvasLightRig } from './lighting/canvas-light-rig.js';
import { StageView } from './scene/stage-view.js';

const TONE_MAPPING = {
  none: NoToneMapping,
  linear: LinearToneMapping,
  reinhard: ReinhardToneMapping,
  cineon: CineonToneMapping,
  aces: ACESFilmicToneMapping,
  agx: AgXToneMapping,
  neutral: NeutralToneMapping,
};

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
}

/** The renderer, scene and camera of a render worker that owns its canvas. */
export class CanvasStage implements Stage, RenderStage {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  readonly guest = false;
  readonly view = new StageView();
  readonly lightRig: CanvasLightRig;
  private readonly stageRoot = new StageRoot(this);
  readonly root: Object3D = this.stageRoot.content;
  private readonly listeners = new Listeners();
  private customDraw: ((camera: Camera) => void) | undefined;
  private viewport: Viewport = { width: 1, height: 1, pixelRatio: 1 };
  private viewportDue: Viewport | undefined;

  constructor(
    canvas: OffscreenCanvas,
    settings: RenderSettings,
    readonly baseUrl: string,
  ) {
    const { antialias, transparent: alpha, toneMapping } = settings;
    // Only with a stencil do all browsers let the canvas's depth be copied, for sprites that fade.
    const context = canvas.getContext('webgl2', {
      antialias,
      alpha,
      stencil: true,
      powerPreference: 'high-performance',
    });
    if (!context) {
      const remedy = 'Use a current browser with hardware acceleration on.';
      throw new TwinloopError('NO_WEBGL2', `this browser gave no WebGL2 context to a worker. ${remedy}`);
    }
    this.renderer = new WebGLRenderer({ canvas, context });
    // A frame may draw into render targets first, and its figures count them all.
    this.renderer.info.autoReset = false;
    this.renderer.toneMapping = TONE_MAPPING[toneMapping];
    this.lightRig = new CanvasLightRig(this.scene, this.renderer, settings);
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

  // These three are bound, so that a set-up may destructure its stage.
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
    this.viewport = { width, height, pixelRatio: fittingRatio };
    this.listeners.call('resize', this.viewport, reportError);
  }

  draw(frame: Readonly<Frame>): void {
    this.lightRig.assignSlots();
    this.listeners.call('frame', frame, reportError);
    if (this.customDraw) this.customDraw(this.camera);
    else this.renderer.render(this.scene, this.camera);
  }
}
