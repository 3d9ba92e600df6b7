import type { PageUpdate } from '../../../shared/widget-page.js';
import { serialOf } from '../../values/serial.js';
import type { Panel } from '../panel/panel.js';
import { findFrom, indexIn } from '../tree/reading-order.js';
import { type Widget, walk } from '../tree/widget.js';
import { isInteractive } from './solid.js';

export interface Elements {
  /** The id of a widget's element, or 0 if it has none. */
  idOf(widget: Widget): number;
  /** Makes one if the widget needs it, and returns the same. */
  create(widget: Widget): number;
  forget(id: number): void;
}

/** Tells the page which elements come, go and move. It visits the widgets that did so, and their neighbours. */
export class MirrorOrder {
  private readonly listed = new Set<Panel>();
  /** For each panel, the tops of the subtrees that were added, removed, shown or hidden. */
  private readonly changed = new Map<Panel, Set<Widget>>();
  /** The elements in those subtrees. One that is back by the next flush is kept, with what is typed into it. */
  private readonly displaced = new Set<number>();

  constructor(
    private readonly panels: ReadonlySet<Panel>,
    private readonly elements: Elements,
  ) {}

  subtreeChanged(panel: Panel, top: Widget): void {
    this.changed.set(panel, (this.changed.get(panel) ?? new Set()).add(top));
    walk(top, (widget) => {
      const id = this.elements.idOf(widget);
      if (id) this.displaced.add(id);
    });
  }

  flush(update: PageUpdate): void {
    if (this.changed.size === 0) return;
    const panels: PageUpdate['panels'] = [];
    const placed: PageUpdate['placed'] = [];
    for (const [panel, tops] of this.changed) {
      // A hidden panel keeps its place in the tab order, but one that is never interactive costs the page nothing.
      const isListed = this.panels.has(panel) && panel.settings.interactive;
      if (isListed !== this.listed.has(panel)) panels.push([serialOf(panel), isListed]);
      if (isListed) this.listed.add(panel);
      else this.listed.delete(panel);
      if (!isListed || !isInteractive(panel)) continue;
      panel.tree.layOut();
      for (const top of tops) {
        if (top.tree === panel.tree && top.shown && !isInside(top, tops)) this.place(panel, top, tops, placed);
      }
    }
    if (panels.length > 0) update.panels = panels;
    if (placed.length > 0) update.placed = placed;
    if (this.displaced.size > 0) update.removed = [...this.displaced];
    for (const id of this.displaced) this.elements.forget(id);
    this.changed.clear();
    this.displaced.clear();
  }

  /** Places `top` and the changed siblings on both sides of it in one go, and takes them out of `tops`. */
  private place(panel: Panel, top: Widget, tops: Set<Widget>, placed: NonNullable<PageUpdate['placed']>): void {
    const siblings = top.parent?.children ?? [top];
    let index = indexIn(siblings, top);
    while (tops.has(siblings[index - 1])) index--;
    const first = siblings[index];
    let previous: number | undefined;
    const visit = (widget: Widget) => {
      tops.delete(widget);
      if (widget.options.visible === false) return false;
      const id = this.elements.create(widget);
      if (!id) return true;
      placed.push([id, serialOf(panel), previous ?? this.idBefore(first)]);
      this.displaced.delete(id);
      previous = id;
      return true;
    };
    while (tops.has(siblings[index])) walk(siblings[index++], visit);
  }

  /** The nearest element before a widget that is in its place. */
  private idBefore(widget: Widget): number {
    const { elements, displaced } = this;
    const before = findFrom(widget, -1, (other) => elements.idOf(other) !== 0 && !displaced.has(elements.idOf(other)));
    return before ? elements.idOf(before) : 0;
  }
}

function isInside({ parent }: Widget, tops: ReadonlySet<Widget>): boolean {
  return parent !== undefined && (tops.has(parent) || isInside(parent, tops));
}
