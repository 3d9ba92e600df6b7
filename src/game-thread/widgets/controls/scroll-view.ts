import { MathUtils } from 'three';
import { checkBoolean, checkFunction, checkNumber, invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { FLOW_CHECKS, type FlowOptions, type LayoutStyle } from '../layout/layout-style.js';
import type { PanelItem } from '../panel/draw-list.js';
import { ink, keyFacing } from '../theme/theme.js';
import { type Child, type Container, column, row } from '../tree/container.js';
import { DUE } from '../tree/due.js';
import type { Semantics, WidgetKeyEvent, WidgetPointerEvent } from '../tree/events.js';
import { facing, filledBox, paintRing, pointWithin } from '../tree/surfaces.js';
import { Widget } from '../tree/widget.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import { Glide } from './glide.js';
import { AXES, type Axis, BAR, placeThumb } from './scroll-bar.js';

export interface ScrollViewOptions extends WidgetOptions, FlowOptions {
  /** Holds a row and scrolls sideways. It cannot be changed later. */
  horizontal?: boolean;
  onScroll?: (offset: number) => void;
}

const KIND = {
  name: 'scrollView',
  checks: { ...WIDGET_CHECKS, ...FLOW_CHECKS, horizontal: checkBoolean, onScroll: checkFunction },
};
/** How far a press on a control must move to become a scroll. */
const DRAG_START = 10;
const LINE = 40;
const REVEAL_MARGIN = 6;

export class ScrollView extends Widget<ScrollViewOptions> {
  /** The row or column that scrolls. Add and remove children here. */
  readonly content: Container;
  private readonly axis: Axis;
  private glide: Glide | undefined;
  private position = 0;
  /** `gain` is how far the content scrolls for each pixel that the pointer moves. */
  private drag: { pointer: number; from: number; position: number; gain: number } | undefined;

  /** @internal */
  constructor(options: ScrollViewOptions, children: readonly Child[]) {
    super(KIND, options);
    this.axis = this.values.horizontal ? AXES.horizontal : AXES.vertical;
    this.content = (this.values.horizontal ? row : column)({ grow: 1 }, children);
    this.content.container = this;
    this.members = [this.content];
    this.onOptionChange();
  }

  /** How far it is scrolled, in pixels. Set it to `Infinity` to go to the end. That does not call `onScroll`. */
  get offset(): number {
    this.tree?.layOut();
    return this.position;
  }

  set offset(offset: number) {
    if (offset !== Infinity) checkNumber('offset', offset);
    this.glide?.stop();
    // Before the first layout and while it is hidden there is no range to clamp the offset to.
    if (this.tree?.layOut() && this.shown) this.moveTo(offset);
    else this.position = offset;
  }

  /** The greatest offset. */
  get maxOffset(): number {
    this.tree?.layOut();
    return this.range;
  }

  override set(changes: Partial<ScrollViewOptions>): this {
    if (Object.hasOwn(changes ?? {}, 'horizontal') && !changes.horizontal !== !this.values.horizontal) {
      throw new TwinloopError('INVALID_STATE', 'a scroll view cannot change `horizontal`. Make a new one.');
    }
    return super.set(changes);
  }

  /** Scrolls by the least that shows a widget inside it. */
  override reveal(widget: Widget): void {
    if (!(widget instanceof Widget)) throw invalid('what reveal() is given', 'a widget', widget);
    let outer = widget.parent;
    while (outer && outer !== this) outer = outer.parent;
    if (!outer) throw new TwinloopError('INVALID_STATE', 'a scroll view reveals only a widget that is inside it.');
    const { along, length } = this.axis;
    const { bounds } = widget;
    const corner = pointWithin(this.content, bounds)[along];
    const start = this.sense < 0 ? corner - bounds.width : corner;
    const least = start + bounds[length] + REVEAL_MARGIN - this.frame[length];
    this.scrollTo(Math.min(Math.max(this.position, least), start - REVEAL_MARGIN));
  }

  /** @internal */
  override get solid(): boolean {
    return true;
  }

  /** @internal Keys reach a view through any control inside it. With none, it is a stop of its own. */
  override get focusable(): boolean {
    return !this.isPopup && this.enabled && this.shown && this.range > 0 && !this.holdsControl;
  }

  /** @internal */
  override semantics(): Semantics | undefined {
    return this.isPopup ? undefined : { role: 'group', name: this.values.name ?? '', disabled: !this.focusable };
  }

  /** @internal */
  override get takesWheel(): boolean {
    return this.range > 0 && this.enabled;
  }

  /** @internal */
  override get clips(): boolean {
    return true;
  }

  /** @internal */
  override coversChildrenAt(x: number, y: number): boolean {
    const point = facing(this, { x, y, width: 0, height: 0 });
    return this.range > 0 && point[this.axis.across] >= this.frame[this.axis.breadth] - BAR.reach;
  }

  /** @internal */
  override handlePointer(event: WidgetPointerEvent): boolean {
    const { type, pointer, deltaX = 0, deltaY = 0 } = event;
    const { drag, axis } = this;
    if (drag?.pointer === pointer && (type === 'up' || type === 'cancel')) {
      this.drag = undefined;
      if (this.glide) this.glide.held = false;
      if (type === 'cancel') this.glide?.stop();
      this.invalidate(DUE.paint);
      return true;
    }
    if (!this.enabled || this.maxOffset === 0) return false;
    if (type === 'wheel' || type === 'down') this.glide?.stop();
    if (type === 'wheel') {
      const delta = axis.along === 'x' ? deltaX * this.sense || deltaY : deltaY;
      // At its end it hands the wheel to a view round it, but never to the camera, which would be a surprise.
      return this.scrollTo(this.position + delta) || !this.isNested;
    }
    if (type === 'down') this.startDrag(event);
    else if (type !== 'move' || drag?.pointer !== pointer) return false;
    else this.scrollTo(drag.position + (event[axis.along] - drag.from) * drag.gain);
    return true;
  }

  /** @internal */
  override steals(move: WidgetPointerEvent, down: WidgetPointerEvent): boolean {
    const [along, across] = [this.axis.along, this.axis.across].map((name) => Math.abs(move[name] - down[name]));
    return this.enabled && this.range > 0 && along > DRAG_START && along > across;
  }

  /** @internal */
  override handleKey(event: WidgetKeyEvent): boolean {
    const key = keyFacing(this.theme, event.key);
    const [back, on] = this.axis.along === 'x' ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown'];
    const page = this.frame[this.axis.length] * 0.9;
    const moves = { [back]: -LINE, [on]: LINE, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
    return Object.hasOwn(moves, key) && (this.scrollTo(this.offset + moves[key]) || (this.focused && !this.isNested));
  }

  /** @internal */
  override afterLayout(): void {
    this.moveTo(this.position);
    this.invalidate(DUE.paint);
    this.tree?.observer?.semanticsChanged?.(this);
  }

  /** @internal */
  override onDetach(): void {
    this.glide?.stop();
    this.drag = undefined;
  }

  /** @internal */
  override paintOver(items: PanelItem[]): void {
    if (this.range === 0) return;
    const { thumb } = placeThumb(this.axis, this.frame, this.position, this.range);
    const [red, green, blue, alpha] = ink(this.theme.mutedText);
    items.push(filledBox(facing(this, thumb), [red, green, blue, alpha * (this.drag ? 0.9 : 0.45)], BAR.thickness / 2));
    items.push(...paintRing(this));
  }

  /** @internal Padding and flow are the content's, so that they scroll. */
  override layoutStyle(): LayoutStyle {
    const flow = this.axis.along === 'x' ? 'row' : 'column';
    const outer = { padding: 0, gap: 0, align: 'stretch', justify: 'start', wrap: false } as const;
    return { ...super.layoutStyle(), ...outer, shrink: this.values.shrink ?? 1, flow, scrolls: true };
  }

  protected override onOptionChange(): void {
    const { padding, gap, align, justify, wrap } = this.values;
    this.content.set({ padding, gap, align, justify, wrap });
  }

  private get range(): number {
    return Math.max(this.content.frame[this.axis.length] - this.frame[this.axis.length], 0);
  }

  /** -1 for a view that starts at its right. */
  private get sense(): number {
    return this.axis.along === 'x' && this.theme.direction === 'rtl' ? -1 : 1;
  }

  private get isNested(): boolean {
    let outer = this.isPopup ? undefined : this.parent;
    while (outer && !(outer instanceof ScrollView && outer.range > 0)) outer = outer.parent;
    return outer !== undefined;
  }

  private startDrag(event: WidgetPointerEvent): void {
    const { bounds, axis } = this;
    const { thumb, travel } = placeThumb(axis, this.frame, this.position, this.range);
    const onBar = this.coversChildrenAt(event.x - bounds.x, event.y - bounds.y);
    const gain = onBar ? this.range / travel : -1;
    const half = thumb[axis.length] / 2;
    const fromMiddle = pointWithin(this, event)[axis.along] - thumb[axis.along] - half;
    if (onBar && Math.abs(fromMiddle) > half) this.scrollTo(this.position + fromMiddle * gain);
    const link = event.touch && !onBar ? this.tree?.link : undefined;
    this.glide = link && new Glide(link, () => this.position, this.scrollTo.bind(this));
    this.drag = { pointer: event.pointer, from: event[axis.along], position: this.position, gain: gain * this.sense };
    this.keepsDrag = onBar || !this.isNested;
    this.invalidate(DUE.paint);
  }

  /** As the user does it. Returns whether it moved. */
  private scrollTo(position: number): boolean {
    const before = this.position;
    this.moveTo(position);
    if (this.position === before) return false;
    this.values.onScroll?.(this.position);
    return true;
  }

  private moveTo(position: number): void {
    this.position = MathUtils.clamp(position, 0, this.range);
    const shift = 0 - Math.round(this.position) * this.sense;
    if (this.content[this.axis.shift] === shift) return;
    this.content[this.axis.shift] = shift;
    this.content.invalidate(DUE.place);
    this.invalidate(DUE.paint);
  }
}

/**
 * A column that scrolls when it is longer than the room that it has: by wheel, by dragging it, or by its bar.
 *
 * @example
 * const log = scrollView({ height: 240, gap: 4 });
 * log.content.add(text('Connected'));
 * log.offset = Infinity;
 */
export function scrollView(options: ScrollViewOptions = {}, children: readonly Child[] = []): ScrollView {
  return new ScrollView(options, children);
}
