import { type Camera, type Scene, SRGBColorSpace, Vector2 } from 'three';
import { now } from '../../shared/clock.js';
import type { RecordRange } from '../../shared/handoff/transport.js';
import type { CaptureMessage } from '../../shared/widgets/capture.js';
import { findSizeError, PictureTarget } from '../backend/picture-target.js';
import { keepingTarget, reverseDepth, sceneOf } from '../backend/renderer-access.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy, type SideView } from '../core/proxy.js';
import type { TextureProxy } from '../materials/index.js';
import { createMaterialSystem } from '../materials/material-system.js';
import { aimView } from '../scene/camera-proxy.js';
import { StageView } from '../scene/stage-view.js';
import { CaptureBackup } from './capture-backup.js';
import { type CaptureTargets, createCaptureTargets } from './capture-targets.js';
import { createPictureCopier, SOURCE_KIND } from './picture-copier.js';

/** Frames come a little early or late, and a rate that divides theirs must not skip one for that. */
const EARLY_MS = 2;

/** Draws the scene through a camera of its own, and copies the picture into an external texture. */
class CaptureProxy implements RenderProxy, SideView {
  readonly size = new Vector2();
  private readonly view = new StageView();
  private readonly record = { offset: 0, tick: 0 };
  private state!: CaptureMessage;
  private target: PictureTarget | undefined;
  private readonly sceneTargets: CaptureTargets;
  /** Of the target that it last drew into. */
  private targetKey = '';
  private readonly backup: CaptureBackup;
  private requested = false;
  private picturesDue = 0;
  private drawnAt = -Infinity;

  constructor(
    private readonly context: ProxyContext,
    id: number,
  ) {
    this.sceneTargets = context.shared(createCaptureTargets);
    this.backup = new CaptureBackup(context, id);
    context.sideViews.add(this);
    context.service(createPictureCopier);
  }

  get camera(): Camera {
    return this.view.camera;
  }

  message({ pixels, ...state }: CaptureMessage): void {
    const [width, height] = state.size;
    this.backup.cancel();
    this.state = state;
    this.requested ||= state.request;
    if (width !== this.size.x || height !== this.size.y) this.resize(width, height);
    if (pixels && this.target) {
      this.backup.restore(this.target, state.serial, pixels);
      this.requested = false;
    }
    this.saveIfFinal();
  }

  records({ pointer, tick }: RecordRange): void {
    this.record.offset = pointer / 8;
    this.record.tick = tick;
  }

  update(): boolean {
    return this.requested && this.target !== undefined;
  }

  aim(frame: Readonly<Frame>, isNew: boolean): boolean {
    const { context, record, state } = this;
    const { interval } = state;
    // A single picture would keep the holes that objects leave while their shaders compile.
    const isRequested = this.requested && context.service(createMaterialSystem).waiting.size === 0;
    // A second picture has what other captures showed after the first.
    if (isNew || context.guest) this.picturesDue = 2;
    const isDue = this.picturesDue > 0 && interval < Infinity && now() - this.drawnAt >= interval * 1000 - EARLY_MS;
    if (!this.target || !(isRequested || isDue)) {
      this.sceneTargets.freeIfIdle(this.targetKey);
      return false;
    }
    if (isRequested) this.requested = false;
    this.drawnAt = now();
    this.picturesDue--;
    aimView(this.view, context.heap.f64, record.offset, isRequested ? 1 : blendFor(frame, record.tick));
    const { camera } = this.view;
    // As the main camera's, so that the same lights count, and with them the same programs.
    camera.layers.mask = context.camera.layers.mask;
    if (context.camera.reversedDepth) reverseDepth(camera);
    camera.applyMatrix4(context.root.matrixWorld);
    camera.scale.setScalar(1);
    camera.updateMatrixWorld();
    return true;
  }

  draw(): void {
    const { context, size, state, sceneTargets } = this;
    const { renderer, offscreen } = context;
    const { autoClear, shadowMap } = renderer;
    const { needsUpdate } = shadowMap;
    const key = sceneTargets.keyOf(size, state.antialias);
    if (key !== this.targetKey) sceneTargets.free(this.targetKey);
    this.targetKey = key;
    const sceneTarget = sceneTargets.take(size, state.antialias);
    keepingTarget(renderer, () => {
      renderer.setRenderTarget(sceneTarget);
      renderer.autoClear = true;
      try {
        renderer.render(sceneOf(context.root) as Scene, this.camera);
      } finally {
        renderer.autoClear = autoClear;
        shadowMap.needsUpdate = needsUpdate;
      }
      const isLinear = offscreen || renderer.outputColorSpace !== SRGBColorSpace;
      context
        .service(createPictureCopier)
        .fill(sceneTarget.texture, SOURCE_KIND[isLinear ? 'linearScene' : 'srgbScene'], this.target as PictureTarget);
    });
    this.saveIfFinal();
  }

  dispose(): void {
    this.context.sideViews.delete(this);
    this.show(undefined);
    this.sceneTargets.free(this.targetKey);
    this.backup.cancel();
  }

  private resize(width: number, height: number): void {
    const { context } = this;
    this.size.set(width, height);
    this.view.setAspect(width / height);
    const error = findSizeError(context.renderer, 'a scene capture', width, height, 'Lower its size.');
    if (error) context.report(error);
    this.show(error ? undefined : new PictureTarget(context.renderer, width, height));
    // A new target is blank, whatever the rate.
    this.requested = true;
  }

  private show(target: PictureTarget | undefined): void {
    const external = this.context.find<TextureProxy>(this.state.texture);
    // A capture that is removed and added in one tick has filled the texture anew before its old proxy goes.
    if (target || external?.texture === this.target?.texture) external?.set(target?.texture ?? null);
    this.target?.dispose();
    this.target = target;
  }

  /** A picture is final while nothing asks for another. */
  private saveIfFinal(): void {
    const { target, state } = this;
    if (target && !this.requested && state.interval === Infinity) this.backup.save(target, state.serial);
  }
}

export function createCaptureProxy(context: ProxyContext, _description: unknown, id: number): RenderProxy {
  return new CaptureProxy(context, id);
}
