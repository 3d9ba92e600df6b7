import { now } from '../../shared/clock.js';
import type { DrawColor } from '../../shared/widgets/draw-list.js';
import type { PanelState } from '../../shared/widgets/panel.js';
import { addRegion, EVERYWHERE } from '../backend/bounds.js';
import { findSizeError } from '../backend/picture-target.js';
import type { ProxyContext } from '../core/proxy.js';
import type { TextureProxy } from '../materials/index.js';
import { DrawTree } from './draw-tree.js';
import { ItemVisuals, type Visual } from './item-visuals.js';
import type { Painter } from './painter.js';
import type { Slot, Slots } from './slots.js';

/** A panel's draw list, the texels that hold it, and the rules for when the one is painted into the other. */
export class PanelPicture {
  readonly tree: DrawTree<Visual>;
  /** None while it is not needed, and while the size is zero or too large. Changes then wait. */
  slot: Slot | undefined;
  /** Texels for each panel pixel. */
  scale = 1;
  /** Whether `redraw` has been called since the last paint. */
  requested = false;
  /** The alpha of the background that it was last painted on. No texel has less. */
  leastAlpha = 0;
  private readonly visuals: ItemVisuals;
  private readonly wanted = { width: 0, height: 0, texture: undefined as number | undefined, onScreen: false };
  private background: DrawColor | undefined;
  /** A new slot holds nothing of this panel's, so it is painted whatever the rules say. */
  private isBlank = true;
  private paintedAt = -Infinity;
  private readonly invalidate = (key: number) => this.tree.invalidate(key);

  constructor(
    private readonly context: ProxyContext,
    private readonly painter: Painter,
    private readonly slots: Slots,
  ) {
    this.visuals = new ItemVisuals(context, painter.rasters);
    this.tree = new DrawTree(this.visuals);
  }

  /** Whether it has nowhere or nothing to paint, and no image that could change that. */
  get isIdle(): boolean {
    return !this.slot || (this.tree.stale.length === 0 && this.visuals.watched.size === 0);
  }

  /** Whether it shows an image as that once was, which painting again would not bring back. */
  isFrozen({ manualRedraw }: PanelState): boolean {
    return manualRedraw && this.visuals.watched.size > 0;
  }

  /** Gives up its texels, until the next `fit`. */
  evict(): void {
    if (this.slot) this.slots.free(this.slot);
    this.slot = undefined;
    this.wanted.width = -1;
  }

  /** Takes new texels if it needs them. Returns whether all must be painted again. */
  fit({ size, texture, onScreen, background }: PanelState, scale: number): boolean {
    const { wanted } = this;
    const width = size[0] && Math.max(Math.round(size[0] * scale), 1);
    const height = size[1] && Math.max(Math.round(size[1] * scale), 1);
    const isSame = width === wanted.width && height === wanted.height && scale === this.scale;
    const keepsSlot = isSame && texture === wanted.texture && onScreen === wanted.onScreen;
    const keepsColor = background === this.background || `${background}` === `${this.background}`;
    this.background = background;
    if (keepsSlot && keepsColor) return false;
    addRegion(this.tree.stale, EVERYWHERE);
    if (keepsSlot) return true;
    this.scale = scale;
    const old = this.slot;
    Object.assign(wanted, { width, height, texture, onScreen });
    const error = findSizeError(this.context.renderer, 'a panel', width, height, 'Lower its drawSize or resolution.');
    if (error) this.context.report(error);
    const fills = texture !== undefined;
    this.show(
      error || width * height === 0 ? undefined : this.slots.allocate(width, height, fills, fills || !onScreen),
    );
    // Afterwards, so that a page is not dropped and made again for its only picture.
    if (old) this.slots.free(old);
    return true;
  }

  /** Whether changes wait for nothing but time. */
  waitsForInterval(state: PanelState, seen: boolean): boolean {
    return this.tree.stale.length > 0 && this.slot !== undefined && this.isWanted(state, seen);
  }

  /** Queues with the painter whatever is stale, if the rules allow it now. */
  paint(state: PanelState, seen: boolean): void {
    const { slot, tree } = this;
    this.visuals.poll(this.invalidate);
    if (tree.stale.length === 0) this.requested = false;
    if (!slot || tree.stale.length === 0) return;
    const time = now();
    const isDue = this.isWanted(state, seen) && time - this.paintedAt >= state.redrawInterval * 1000;
    if (!isDue && !this.isBlank) return;
    this.painter.paint(tree, slot, this.scale, state.background);
    this.leastAlpha = state.background[3];
    this.paintedAt = time;
    this.isBlank = this.requested = false;
  }

  dispose(): void {
    this.tree.dispose();
    this.evict();
    this.show(undefined);
  }

  private isWanted({ manualRedraw, redrawOffscreen, texture }: PanelState, seen: boolean): boolean {
    // Whatever shows its texture may be in view.
    return (this.requested || !manualRedraw) && (seen || redrawOffscreen || texture !== undefined);
  }

  private show(slot: Slot | undefined): void {
    const { texture } = this.wanted;
    this.slot = slot;
    this.isBlank = true;
    if (texture !== undefined) this.context.find<TextureProxy>(texture)?.set(slot?.target.texture ?? null);
  }
}
