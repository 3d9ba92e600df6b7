import type { Panel } from '../panel/panel.js';
import type { WidgetKeyEvent } from '../tree/events.js';
import { findFrom, findIn } from '../tree/reading-order.js';
import type { Widget } from '../tree/widget.js';
import { isInteractive, lineage } from './solid.js';

/** A click leaves these unfocused. Or the Space that was meant to jump would press them again, and the arrows scroll. */
const CLICK_ONLY_ROLES = ['button', 'checkbox', 'group'];

/** The one widget of a world that gets the keys. Each tree knows its own, and this keeps all but one empty. */
export class Focus {
  panel: Panel | undefined;

  constructor(private readonly panels: ReadonlySet<Panel>) {}

  /** One that was focused while its panel was hidden waits until that is shown. */
  get widget(): Widget | undefined {
    return this.panel && isInteractive(this.panel) ? this.panel.tree.focused : undefined;
  }

  /** Call it when the focus of a panel's tree has changed, for whatever reason. */
  follow(panel: Panel): void {
    const previous = this.panel;
    if (!panel.tree.focused || panel === previous) return;
    this.panel = panel;
    previous?.tree.focus(undefined);
  }

  /** Moves it as the keyboard does, with a ring. */
  set(widget: Widget | undefined): void {
    if (widget) widget.tree?.focus(widget, { ring: true });
    else this.panel?.tree.focus(undefined);
  }

  /** Moves it as a press on `widget`, or on nothing, does. */
  press(widget: Widget | undefined): void {
    if (widget && !CLICK_ONLY_ROLES.includes(widget.semantics()?.role ?? ''))
      widget.tree?.focus(widget, { ring: false });
    else this.set(undefined);
  }

  /** Goes through the panels in the order of their adding and each tree in reading order, and round again. */
  step(direction: 1 | -1): void {
    const panels = [...this.panels].filter(isInteractive);
    for (const { tree } of panels) tree.layOut();
    if (direction < 0) panels.reverse();
    const { widget, panel } = this;
    const isStop = ({ focusable }: Widget) => focusable;
    let next = widget && findFrom(widget, direction, isStop);
    const first = widget && panel ? panels.indexOf(panel) + 1 : 0;
    for (let count = 0; count < panels.length && !next; count++) {
      next = findIn(panels[(first + count) % panels.length].tree.root, direction, isStop);
    }
    this.set(next);
  }

  /** Returns whether a widget took the key. */
  pressKey(event: WidgetKeyEvent): boolean {
    const { widget } = this;
    // A dropdown that a pointer has used keeps the focus, but must not take the letters that steer the game.
    if (widget?.semantics()?.expanded === false && !widget.tree?.focusRing) return false;
    return lineage(widget).some((outer) => outer.handleKey(event));
  }
}
