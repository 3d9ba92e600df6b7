import type { ArrayCamera, Camera } from 'three';
import { now } from '../../shared/clock.js';
import type { PanelSetDescription } from '../../shared/widgets/panel.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import { createFontChanges } from './font-proxy.js';
import { Painter } from './painter.js';
import { PanelDraws } from './panel-draws.js';
import type { PanelProxy } from './panel-proxy.js';
import { PanelView } from './panel-view.js';
import { Slots } from './slots.js';
import { UnseenPanels } from './unseen-panels.js';

/** Places, paints and draws all of a world's panels. While neither they nor the view change, it visits none of them. */
export class PanelSetProxy implements RenderProxy {
  readonly painter: Painter;
  readonly slots: Slots;
  readonly draws: PanelDraws;
  /** The panels that may have something to paint. */
  readonly dirty = new Set<PanelProxy>();
  /** Whether any panel's place or state has changed since the last frame. */
  moved = false;
  private readonly panels = new Set<PanelProxy>();
  private readonly view = new PanelView();
  private readonly unseen = new UnseenPanels();
  private readonly fonts: { count: number };
  private fontCount: number;

  constructor(
    private readonly context: ProxyContext,
    materials: PanelSetDescription,
  ) {
    this.painter = new Painter(context);
    this.slots = new Slots(context.renderer);
    this.draws = new PanelDraws(context, materials, (camera) => this.beforeRender(camera));
    this.fonts = context.shared(createFontChanges);
    this.fontCount = this.fonts.count;
  }

  add(panel: PanelProxy): void {
    this.panels.add(panel);
  }

  delete(panel: PanelProxy): void {
    this.panels.delete(panel);
    this.dirty.delete(panel);
    this.moved = true;
  }

  prepare(): void {
    const { context, view, panels, dirty, unseen } = this;
    const isMain = !context.sideView;
    const time = now();
    if (this.fontCount !== this.fonts.count) this.refreshText();
    let hasChanged = view.update(context) || this.moved;
    if (hasChanged) {
      for (const panel of panels) panel.place(view, isMain, time);
      if (isMain) unseen.gather(panels);
    }
    // Before any texels are taken, so that two views' worth are never held at once.
    if (isMain && unseen.evict(time)) hasChanged = true;
    if (hasChanged) {
      if (isMain) this.emptySparsePages();
      for (const panel of panels) if (panel.needsPicture) panel.fit(view, isMain);
      this.draws.arrange(panels, view.volume.eye);
    }
    // The main camera may happen to be where the side view's is.
    this.moved = !isMain;
    for (const panel of dirty) {
      panel.picture.paint(panel.state, panel.seen);
      if (panel.picture.isIdle) dirty.delete(panel);
    }
    this.painter.flush();
  }

  dispose(): void {
    this.draws.dispose();
    this.painter.dispose();
  }

  /** A host may draw with other cameras than the stage's, or into a part of its canvas. */
  private beforeRender(camera: Camera): void {
    const { context, view } = this;
    if (camera !== context.camera)
      for (const each of (camera as ArrayCamera).cameras ?? [camera]) this.paintForOtherCamera(each);
    else if (!context.sideView && view.followViewport(context.renderer)) this.prepare();
  }

  /** Paints what a camera sees that panels are not placed for. */
  private paintForOtherCamera(camera: Camera): void {
    const { view } = this;
    const time = now();
    let hasChanged = false;
    view.otherVolume.update(camera, this.context.root);
    for (const panel of this.panels) {
      const { center, radius } = panel.bounds;
      if (panel.seen || !panel.drawn || panel.state.onScreen) continue;
      if (!view.otherVolume.sees(center.x, center.y, center.z, radius)) continue;
      panel.seenByOtherAt = time;
      if (panel.fit(view, false)) hasChanged = true;
      panel.picture.paint(panel.state, true);
    }
    this.painter.flush();
    if (!hasChanged) return;
    this.draws.arrange(this.panels, view.volume.eye);
    this.moved = true;
  }

  /** The pictures that are still needed are then painted on a smaller page. */
  private emptySparsePages(): void {
    for (let target = this.slots.takeSparse(); target; target = this.slots.takeSparse()) {
      for (const { picture, state } of this.panels) {
        if (picture.slot?.target === target && !picture.isFrozen(state)) picture.evict();
      }
      this.unseen.gather(this.panels);
    }
  }

  private refreshText(): void {
    this.fontCount = this.fonts.count;
    for (const panel of this.panels) {
      panel.picture.tree.refresh();
      this.dirty.add(panel);
    }
  }
}

export function createPanelSetProxy(context: ProxyContext, materials: PanelSetDescription): RenderProxy {
  return new PanelSetProxy(context, materials);
}
