import type { CanvasBox, MirrorEvent, MirroredWidget, PageUpdate } from '../../../shared/widget-page.js';
import { TextField } from '../controls/text-field.js';
import { MAX_TEXT_LENGTH } from '../limits.js';
import type { Panel } from '../panel/panel.js';
import { rebaseEdit } from '../text/rebase-edit.js';
import { TextWidget } from '../text/text.js';
import type { Widget } from '../tree/widget.js';
import type { Focus } from './focus.js';
import { MirrorOrder } from './mirror-order.js';
import type { PointerTrack } from './pointer-track.js';
import { isInteractive } from './solid.js';

const PASSIVE_ROLES = ['text', 'img', 'progressbar'];
/** In seconds. Text that rests this long is sent, so a clock that shows seconds never wakes the page. */
const REST = 1.25;

/** What the page holds of one widget. */
interface Copy {
  id: number;
  widget: Widget;
  passive: boolean;
  /** The serial of the page's last change. */
  seen: number;
  sent: string;
  /** Whether it has changed in this span of `REST`. */
  restless?: boolean;
}

let nextId = 1;

/** Keeps the page's elements like the widgets, by sending what differs, and acts on what the user does to them. */
export class PageMirror {
  /** Whether text and progress are sent at the next flush. They may change every tick, and the page should sleep. */
  refreshPassive = false;
  private readonly copies = new Map<Widget, Copy>();
  private readonly byId = new Map<number, Copy>();
  private readonly due = { controls: new Set<Copy>(), passive: new Set<Copy>() };
  private readonly state = { focus: 0, tap: 0, cursor: '', wheel: false };
  /** The serial of the page's last change of focus. */
  private focusSeen = 0;
  private readonly order: MirrorOrder;
  private placed: [id: number, box?: CanvasBox] = [0];
  /** Whether the focus came by the page, so from a keyboard or a screen reader. */
  private attended = false;
  private spanAge = 0;

  constructor(
    panels: ReadonlySet<Panel>,
    private readonly focus: Focus,
    private readonly send: (update: PageUpdate) => void,
  ) {
    this.order = new MirrorOrder(panels, {
      idOf: (widget) => this.idOf(widget),
      create: (widget) => this.createCopy(widget),
      forget: (id) => this.forget(id),
    });
  }

  /** A widget was added, removed, shown or hidden. */
  structureChanged(panel: Panel, widget: Widget): void {
    this.order.subtreeChanged(panel, widget);
  }

  /** Returns whether that calls for a flush. */
  widgetChanged(panel: Panel, widget: Widget): boolean {
    const copy = this.copies.get(widget);
    if (!copy) {
      if (isInteractive(panel) && widget.shown && widget.semantics()) this.structureChanged(panel, widget);
      return true;
    }
    const waits = copy.passive && !(widget instanceof TextWidget && widget.options.live);
    copy.restless = true;
    this.due[waits ? 'passive' : 'controls'].add(copy);
    return !waits || this.attended;
  }

  /** Makes due the text and progress that have come to rest. Returns whether a flush is called for. */
  age(dt: number): boolean {
    const { passive, controls } = this.due;
    this.spanAge += dt;
    if (this.spanAge >= REST) {
      this.spanAge = 0;
      for (const copy of passive) {
        if (!copy.restless && passive.delete(copy)) controls.add(copy);
        copy.restless = false;
      }
    }
    return controls.size > 0;
  }

  receive(event: MirrorEvent): void {
    const copy = this.byId.get(event.id);
    if (event.action === 'activate' || event.action === 'edit') {
      if (!copy) return;
      // The widget may refuse or alter the value, so the page is told what became of it.
      copy.seen = event.serial;
      this.due.controls.add(copy);
      if (event.action === 'activate') copy.widget.activate(event.value);
      else if (copy.widget instanceof TextField) this.edit(copy.widget, event);
      return;
    }
    this.focusSeen = event.serial;
    this.attended = event.action === 'focus' && copy !== undefined;
    // Whatever the page was last told, this is what it has.
    this.state.focus = this.attended ? event.id : 0;
    if (this.attended) this.focus.set(copy?.widget);
    else if (copy && this.focus.widget === copy.widget) this.focus.set(undefined);
  }

  flush(mouse: PointerTrack | undefined, finger: PointerTrack | undefined): void {
    const { due, state, focus } = this;
    const update: PageUpdate = {};
    this.order.flush(update);
    const widgets = this.describe(due.controls);
    if (this.refreshPassive || this.attended) widgets.push(...this.describe(due.passive));
    this.refreshPassive = false;
    if (widgets.length > 0) update.widgets = widgets;

    const focused = this.idOf(focus.widget);
    const tap = this.idOf(finger?.tapped);
    const { cursor = '', takesWheel: wheel = false } = mouse ?? {};
    if (focused === 0) this.attended = false;
    if (focused !== state.focus) update.focus = [focused, this.focusSeen];
    state.focus = focused;
    if (tap !== state.tap) update.tap = state.tap = tap;
    if (cursor !== state.cursor) update.cursor = state.cursor = cursor;
    if (wheel !== state.wheel) update.wheel = state.wheel = wheel;
    this.place(tap || focused, tap ? finger?.panel : focus.panel, update);
    if (Object.keys(update).length > 0) this.send(update);
  }

  /** The game may have changed the field, or moved the focus, while the keystroke was on its way. */
  private edit(field: TextField, { before, edit, typed }: MirrorEvent & { action: 'edit' }): void {
    const { widget: focused } = this.focus;
    const commits = before.composition && !edit.composition;
    if (focused === field || commits || !typed) field.applyEdit(rebaseEdit(before, edit, field.edit));
    else if (focused instanceof TextField && edit.value !== before.value) {
      focused.applyEdit({ ...rebaseEdit(before, edit, focused.edit), composition: undefined });
      focused.tree?.observer?.editChanged?.(focused);
    }
  }

  private idOf(widget: Widget | undefined): number {
    return (widget && this.copies.get(widget)?.id) || 0;
  }

  /** Only a caret is followed as the view moves. Any other control is placed once, when it gets the focus. */
  private place(id: number, panel: Panel | undefined, update: PageUpdate): void {
    const widget = this.byId.get(id)?.widget;
    const isField = widget instanceof TextField;
    if (id === this.placed[0] && !isField) return;
    const box = widget && panel && canvasBox(panel, isField ? widget.caretBounds : widget.bounds);
    if (String([id, box]) !== String(this.placed)) update.place = this.placed = [id, box];
  }

  private createCopy(widget: Widget): number {
    const role = widget.semantics()?.role;
    if (!role) return 0;
    const copy = this.copies.get(widget) ?? {
      id: nextId++,
      widget,
      passive: PASSIVE_ROLES.includes(role),
      seen: 0,
      sent: '',
    };
    this.copies.set(widget, copy);
    this.byId.set(copy.id, copy);
    // One that is kept may have changed while it was in no panel.
    this.due.controls.add(copy);
    return copy.id;
  }

  private forget(id: number): void {
    const copy = this.byId.get(id) as Copy;
    this.byId.delete(id);
    this.copies.delete(copy.widget);
    this.due.controls.delete(copy);
    this.due.passive.delete(copy);
  }

  private describe(copies: Set<Copy>): MirroredWidget[] {
    const changed: MirroredWidget[] = [];
    for (const copy of copies) {
      const { id, widget, seen } = copy;
      const mirrored: MirroredWidget = {
        role: 'text',
        name: '',
        ...widget.semantics(),
        id,
        seen,
        lang: widget.theme.lang,
      };
      if (widget instanceof TextField) {
        const { maxLength = MAX_TEXT_LENGTH, inputMode } = widget.options;
        Object.assign(mirrored, { edit: widget.edit, maxLength, inputMode });
      }
      const state = JSON.stringify(mirrored);
      if (state !== copy.sent) changed.push(mirrored);
      copy.sent = state;
    }
    copies.clear();
    return changed;
  }
}

/** Where a part of a panel is on the canvas, in whole CSS pixels, and no further than its edges. */
function canvasBox(panel: Panel, { x, y, width, height }: Widget['bounds']): CanvasBox | undefined {
  const corners = [panel.pixelToCanvas(x, y), panel.pixelToCanvas(x + width, y + height)];
  const viewport = panel.world?.viewport;
  if (!viewport || corners.some(({ z }) => !(z > 0))) return undefined;
  const span = (axis: 'x' | 'y', size: number) =>
    corners.map((corner) => Math.round(Math.min(Math.max(corner[axis], 0), size - 1))).sort((a, b) => a - b);
  const [left, right] = span('x', viewport.width);
  const [top, bottom] = span('y', viewport.height);
  return [left, top, Math.max(right - left, 1), Math.max(bottom - top, 1)];
}
