import type { BoxItem, CornerRadius, Rectangle } from '../../../shared/widgets/draw-list.js';
import type { ColorLike } from '../../values/color.js';
import type { Size } from '../layout/layout-node.js';
import { type LayoutStyle, sideOf } from '../layout/layout-style.js';
import { ink, type Theme } from '../theme/theme.js';
import type { WidgetOptions } from './widget-options.js';

/** As much of a widget as decides its surface. */
interface Surfaced {
  readonly options: WidgetOptions;
  readonly theme: Theme;
  readonly frame: Size;
  readonly bounds: Rectangle;
  readonly focused: boolean;
  readonly layoutNode: { style: LayoutStyle } | undefined;
  readonly tree: { focusRing: boolean } | undefined;
}

const SHADOW = [0, 0, 0, 0.4] as const;
const RING = { gap: 2, width: 2 };

export function filledBox(area: Rectangle, color: ColorLike, radius?: CornerRadius): BoxItem {
  return { kind: 'box', x: area.x, y: area.y, width: area.width, height: area.height, color: ink(color), radius };
}

export function wholeOf({ width, height }: Size): Rectangle {
  return { x: 0, y: 0, width, height };
}

/** The box that a widget's options ask for, if any. `defaults` are a control's own. */
export function paintBackground({ options, theme, frame }: Surfaced, defaults?: WidgetOptions): BoxItem | undefined {
  const {
    background = defaults?.background,
    radius = defaults?.radius,
    borderWidth = defaults?.borderWidth,
    borderColor = defaults?.borderColor ?? theme.border,
    shadow,
  } = options;
  if (background === undefined && !borderWidth && !shadow) return undefined;
  const box = filledBox(wholeOf(frame), background ?? 'transparent', radius);
  if (borderWidth) box.border = { width: borderWidth, color: ink(borderColor) };
  if (shadow) box.shadow = { x: 0, y: shadow / 4, blur: shadow, spread: 0, color: SHADOW };
  return box;
}

/** The ring round the widget that the keyboard is on, or nothing. */
export function paintRing(widget: Surfaced, area = wholeOf(widget.frame), corners?: CornerRadius): BoxItem[] {
  if (!widget.focused || !widget.tree?.focusRing) return [];
  const out = RING.gap + RING.width;
  const radius = corners ?? widget.options.radius ?? widget.theme.radius;
  const around = { x: area.x - out, y: area.y - out, width: area.width + 2 * out, height: area.height + 2 * out };
  const ring = filledBox(around, 'transparent', (typeof radius === 'object' ? Math.max(...radius) : radius) + out);
  return [{ ...ring, border: { width: RING.width, color: ink(widget.theme.focus) } }];
}

/** Where a part of a widget lies that was placed as if from left to right. */
export function facing({ theme, frame }: Surfaced, part: Rectangle): Rectangle {
  return theme.direction === 'rtl' ? { ...part, x: frame.width - part.x - part.width } : part;
}

/** A pixel of the panel, counted from a widget's top and from the side on which it starts. */
export function pointWithin({ theme, bounds }: Surfaced, { x, y }: { x: number; y: number }): { x: number; y: number } {
  return { x: theme.direction === 'rtl' ? bounds.x + bounds.width - x : x - bounds.x, y: y - bounds.y };
}

/** The part of a widget that lies inside its padding. */
export function contentBox(widget: Surfaced): Rectangle {
  return facing(widget, insidePadding(widget));
}

/** The same, as if from left to right. */
export function insidePadding({ frame, layoutNode }: Surfaced): Rectangle {
  const padding = layoutNode?.style.padding;
  const [x, y] = [sideOf(padding, 3), sideOf(padding, 0)];
  const width = Math.max(frame.width - x - sideOf(padding, 1), 0);
  return { x, y, width, height: Math.max(frame.height - y - sideOf(padding, 2), 0) };
}

export function contains(area: Rectangle, x: number, y: number): boolean {
  return x >= area.x && y >= area.y && x < area.x + area.width && y < area.y + area.height;
}
