import type { PanelProxy } from './panel-proxy.js';

/** Panels that have left the view keep this many texels in all, for this long, so that a glance away repaints nothing. */
const KEPT = { texels: 2 ** 22, ms: 2000 };

/** The panels that hold texels and are out of view. It takes those texels away. */
export class UnseenPanels {
  private readonly panels: PanelProxy[] = [];
  private texels = 0;
  private nextExpiry = Infinity;

  /** Call it when the main view has placed them all. */
  gather(panels: Iterable<PanelProxy>): void {
    this.panels.length = this.texels = 0;
    for (const panel of panels) {
      if (!panel.picture.slot || panel.needsPicture || panel.picture.isFrozen(panel.state)) continue;
      this.panels.push(panel);
      this.texels += texelsOf(panel);
    }
    this.nextExpiry = this.panels.length > 0 ? 0 : Infinity;
  }

  /** Returns whether any panel lost its texels. */
  evict(time: number): boolean {
    if (time < this.nextExpiry) return false;
    const { panels } = this;
    const count = panels.length;
    let kept = 0;
    if (this.texels > KEPT.texels) panels.sort((first, second) => first.leftAt - second.leftAt);
    this.nextExpiry = Infinity;
    for (const panel of panels) {
      // What another camera has lately seen is in that one's view, and is not evicted for room.
      const ownExpiry = this.texels > KEPT.texels ? 0 : panel.leftAt + KEPT.ms;
      const expiry = Math.max(ownExpiry, panel.seenByOtherAt + KEPT.ms);
      if (expiry > time) {
        panels[kept++] = panel;
        this.nextExpiry = Math.min(this.nextExpiry, expiry);
      } else {
        this.texels -= texelsOf(panel);
        panel.picture.evict();
      }
    }
    panels.length = kept;
    return kept < count;
  }
}

function texelsOf({ picture: { slot } }: PanelProxy): number {
  return slot ? slot.cell.width * slot.cell.height : 0;
}
