import { MathUtils, Matrix4, Quaternion, type Ray, Sphere, Vector3, Vector4 } from 'three';
import type { RecordRange } from '../../shared/handoff/transport.js';
import { PANEL_RECORD, type PanelMessage, type PanelState } from '../../shared/widgets/panel.js';
import { facingRotation, screenEdge } from '../../shared/widgets/placement.js';
import { hitSurface, type SurfaceShape, surfacePoint } from '../../shared/widgets/surface.js';
import { blendFor, type Frame, type ProxyContext, type RenderProxy } from '../core/proxy.js';
import { applyMotion } from '../scene/motion.js';
import { createPanelPicker } from './panel-picker.js';
import { PanelPicture } from './panel-picture.js';
import type { PanelSetProxy } from './panel-set-proxy.js';
import { PanelShading } from './panel-shading.js';
import type { PanelView } from './panel-view.js';

/** Automatic resolution doubles when a texel spans more than `up` pixels, and halves below `down`. */
const AUTO = { up: 1.25, down: 0.4, maxScale: 4, maxTexels: 2048 };

const turn = new Quaternion();
const turnValues = [0, 0, 0, 1];
const point = new Vector3();
const clip = new Vector4();

/** Places one panel for a view. Its set paints it and draws it. */
export class PanelProxy implements RenderProxy {
  readonly picture: PanelPicture;
  state!: PanelState;
  /** Set while it has a material of its own. */
  shading: PanelShading | undefined;
  /** With the origin at its middle. On the screen its unit is the panel's own size. */
  readonly shape = { width: 1, height: 1, arc: 0, pivot: [0.5, 0.5] } satisfies SurfaceShape;
  /** From `shape` to the stage's root, or on the screen to clip space. */
  readonly matrix = new Matrix4();
  readonly bounds = new Sphere();
  /** Of the panels that are drawn alike, one with a greater key is drawn first. */
  sortKey = 0;
  /** Whether it is to be drawn if it has texels, and whether it is in view too. */
  drawn = false;
  seen = false;
  /** When it left the main view, and when another camera last saw it. */
  leftAt = -Infinity;
  seenByOtherAt = -Infinity;
  private readonly pose = { position: new Vector3(), quaternion: new Quaternion(), scale: new Vector3() };
  /** From the pivot to the middle, in the panel's own space. */
  private readonly middle = new Vector3();
  private readonly motion = { offset: 0, tick: 0, due: false };

  constructor(
    private readonly context: ProxyContext,
    private readonly set: PanelSetProxy,
  ) {
    this.picture = new PanelPicture(context, set.painter, set.slots);
    set.add(this);
  }

  message({ state, drawList, redraw, areas }: PanelMessage): void {
    if (state) {
      this.state = state;
      this.reshape(state.onScreen ? 0 : this.shape.arc);
      this.followMaterial(state);
      this.motion.due = true;
    }
    if (drawList) this.picture.tree.apply(drawList);
    if (areas) this.context.service(createPanelPicker).areas.set(this, areas);
    if (redraw) this.picture.requested = true;
    this.set.dirty.add(this);
  }

  records({ pointer, tick }: RecordRange): void {
    this.motion.offset = pointer / 8;
    this.motion.tick = tick;
    this.motion.due = true;
  }

  update(frame: Readonly<Frame>): boolean {
    const { motion, state, shape } = this;
    if (motion.due) {
      const { f64 } = this.context.heap;
      const blend = blendFor(frame, motion.tick);
      const arc = MathUtils.lerp(
        f64[motion.offset + PANEL_RECORD.previousArc],
        f64[motion.offset + PANEL_RECORD.arc],
        blend,
      );
      applyMotion(this.pose, f64, motion.offset + PANEL_RECORD.motion, blend);
      if (arc !== shape.arc && !state.onScreen) this.reshape(arc);
      motion.due = blend < 1;
      this.set.moved = true;
    }
    if (this.shading?.poll()) this.set.moved = true;
    if (this.shading?.isWaiting) return true;
    return motion.due || (state.redrawInterval > 0 && this.picture.waitsForInterval(state, this.seen));
  }

  /** Whether it is in view, or is painted wherever it is. Whatever shows its texture may be in view. */
  get needsPicture(): boolean {
    return this.seen || this.state.redrawOffscreen || this.state.texture !== undefined;
  }

  place(view: PanelView, isMain: boolean, time: number): void {
    if (this.state.onScreen) this.placeOnScreen(view, isMain);
    else this.placeInWorld(view);
    if (isMain) this.leftAt = this.seen ? Infinity : Math.min(this.leftAt, time);
    else if (this.seen) this.seenByOtherAt = time;
  }

  /** Takes the texels that it needs, and returns whether they are new. Only the main view chooses the resolution. */
  fit(view: PanelView, isMain: boolean): boolean {
    const isNew = this.picture.fit(this.state, this.chooseScale(view, isMain));
    if (isNew) this.set.dirty.add(this);
    return isNew;
  }

  /**
   * The pixel, as last drawn, under a ray from the camera in world space, or on the screen under the point of the
   * canvas that `u` and `v` give from 0 to 1.
   */
  hitCanvas(ray: Ray, u: number, v: number): { x: number; y: number; distance: number } | undefined {
    if (!this.drawn || !this.picture.slot) return undefined;
    const { size, onScreen, twoSided } = this.state;
    const toLocal = this.matrix.clone();
    if (!onScreen) toLocal.premultiply(this.context.root.matrixWorld);
    const origin = onScreen ? new Vector3(u * 2 - 1, 1 - v * 2, 1) : ray.origin.clone();
    const ahead = onScreen ? origin.clone().setZ(0) : ray.at(1, new Vector3());
    origin.applyMatrix4(toLocal.invert());
    const hit = hitSurface(this.shape, origin, ahead.applyMatrix4(toLocal).sub(origin), { twoSided, beyond: false });
    return hit && { x: hit.u * size[0], y: hit.v * size[1], distance: onScreen ? 0 : hit.along };
  }

  dispose(): void {
    this.context.service(createPanelPicker).areas.delete(this);
    this.shading?.dispose();
    this.picture.dispose();
    this.set.delete(this);
  }

  private followMaterial({ material }: PanelState): void {
    if (material) {
      this.shading ??= new PanelShading(this.context, material.id, this.drawn);
      this.shading.setMaterial(material.id);
    } else {
      this.shading?.dispose();
      this.shading = undefined;
    }
    // Also under a material, or the panel would vanish for a compile when that is taken away or fails to load.
    this.set.draws.expect(this);
  }

  private reshape(arc: number): void {
    const { shape } = this;
    const { onScreen, width, height, pivot } = this.state;
    Object.assign(shape, onScreen ? { width: 1, height: 1, arc } : { width, height, arc });
    this.middle.fromArray(surfacePoint({ ...shape, pivot }, 0.5, 0.5));
  }

  private placeInWorld({ volume, rotation }: PanelView): void {
    const { pose, state, matrix, bounds } = this;
    const { faceCamera } = state;
    if (faceCamera) turn.fromArray(facingRotation(faceCamera, rotation, turnValues));
    matrix.compose(pose.position, faceCamera ? turn : pose.quaternion, pose.scale);
    matrix.setPosition(bounds.center.copy(this.middle).applyMatrix4(matrix));
    bounds.radius = (Math.sqrt(state.width ** 2 + state.height ** 2) / 2) * matrix.getMaxScaleOnAxis();
    const { x, y, z } = bounds.center;
    this.sortKey = volume.depthOf(x, y, z);
    this.drawn = state.shown;
    this.seen = state.shown && volume.sees(x, y, z, bounds.radius);
  }

  private placeOnScreen({ canvas, pixelRatio, toClip }: PanelView, isMain: boolean): void {
    const { state } = this;
    const { position } = this.pose;
    clip.set(position.x, position.y, position.z, 1).applyMatrix4(toClip);
    point.set((1 + clip.x / clip.w) * canvas.x, (1 - clip.y / clip.w) * canvas.y, 0).divideScalar(2 * pixelRatio);
    // On whole device pixels, so that each shows exactly one texel.
    const left = Math.round(screenEdge(state, 0, canvas.x / pixelRatio, point.x) * pixelRatio) / canvas.x;
    const top = Math.round(screenEdge(state, 1, canvas.y / pixelRatio, point.y) * pixelRatio) / canvas.y;
    const width = Math.round(state.size[0] * pixelRatio) / canvas.x;
    const height = Math.round(state.size[1] * pixelRatio) / canvas.y;
    this.matrix.makeScale(2 * width, 2 * height, 1).setPosition(2 * left + width - 1, 1 - 2 * top - height, 0);
    this.sortKey = -state.order;
    this.drawn = isMain && state.shown && (state.anchor !== null || clip.z > -clip.w);
    this.seen = this.drawn && left < 1 && top < 1 && left + width > 0 && top + height > 0;
  }

  private chooseScale(view: PanelView, isMain: boolean): number {
    const { state, picture } = this;
    const { size, resolution } = state;
    if (state.onScreen) return view.pixelRatio;
    if (resolution !== 'auto') return resolution;
    // A new resolution would redraw it.
    if (state.manualRedraw && picture.slot) return picture.scale;
    let scale = 2 ** Math.max(Math.round(Math.log2(picture.scale)), 0);
    if (isMain && this.seen) {
      const metres = state.width * Math.abs(this.pose.scale.x);
      const density = (view.pixelsPerMeter(this.bounds.center) * metres) / size[0];
      while (density > scale * AUTO.up && scale < AUTO.maxScale) scale *= 2;
      while (density < scale * AUTO.down && scale > 1) scale /= 2;
    }
    while (scale > 1 && scale * Math.max(size[0], size[1]) > AUTO.maxTexels) scale /= 2;
    return scale;
  }
}

export function createPanelProxy(context: ProxyContext, set: number): RenderProxy {
  return new PanelProxy(context, context.find(set) as PanelSetProxy);
}
