import type { DrawList, PanelItem } from '../panel/draw-list.js';
import { DUE } from './due.js';
import { wholeOf } from './surfaces.js';
import type { Widget } from './widget.js';

const NONE: readonly never[] = [];
const EMPTY_GROUP: PanelItem = { kind: 'group', x: 0, y: 0, children: NONE };

/** A widget's part of the draw list: a group that holds its own items and its children's groups. */
export class WidgetKeys {
  readonly group: number;
  /** Holds the children of a widget that clips them, so that its shadow and border are left whole. */
  private inner: number | undefined;
  private readonly items: number[] = [];
  /** How many of `items` lie under the children. */
  private under = 0;
  private childGroups: readonly number[] = NONE;
  private listed: readonly number[] = NONE;

  constructor(private readonly list: DrawList) {
    this.group = list.add(EMPTY_GROUP);
  }

  static of(widget: Widget, list: DrawList): WidgetKeys {
    widget.keys ??= new WidgetKeys(list);
    return widget.keys;
  }

  get all(): number[] {
    return [this.group, ...this.items, ...(this.inner === undefined ? NONE : [this.inner])];
  }

  write(widget: Widget, due: number): void {
    const { list, items } = this;
    const { frame, options } = widget;
    let reordered = due & DUE.paint ? this.writeItems(widget) : false;
    if (due & DUE.order) {
      this.childGroups = widget.layoutChildren.map((child) => WidgetKeys.of(child, list).group);
      reordered = true;
    }
    if (this.writeClip(widget) || reordered) {
      this.listed = items.slice(0, this.under).concat(this.inner ?? this.childGroups, items.slice(this.under));
    }
    const opacity = (options.opacity ?? 1) * (options.disabled ? widget.theme.disabledOpacity : 1);
    list.set(this.group, {
      kind: 'group',
      x: frame.x + widget.shiftX,
      y: frame.y + widget.shiftY,
      children: options.visible === false ? NONE : this.listed,
      opacity: opacity < 1 ? opacity : undefined,
      layer: widget.isPopup ? 1 : undefined,
    });
  }

  /** Returns whether their keys changed. */
  private writeItems(widget: Widget): boolean {
    const { list, items } = this;
    const painted: PanelItem[] = [];
    widget.paint(painted);
    const under = painted.length;
    widget.paintOver?.(painted);
    const differs = under !== this.under || painted.length !== items.length;
    this.under = under;
    while (items.length > painted.length) list.delete(items.pop() as number);
    for (let index = 0; index < painted.length; index++) {
      if (index < items.length) list.set(items[index], painted[index]);
      else items.push(list.add(painted[index]));
    }
    return differs;
  }

  /** Returns whether the inner group came or went. */
  private writeClip({ clips, frame, options: { radius } }: Widget): boolean {
    const before = this.inner;
    if (clips) {
      const clip = { ...wholeOf(frame), radius: typeof radius === 'object' ? Math.min(...radius) : radius };
      this.inner ??= this.list.add(EMPTY_GROUP);
      this.list.set(this.inner, { kind: 'group', x: 0, y: 0, children: this.childGroups, clip });
    } else if (before !== undefined) {
      this.list.delete(before);
      this.inner = undefined;
    }
    return this.inner !== before;
  }
}
