import { Color } from 'three';
import type { BoxItem, Rectangle } from '../../../shared/widgets/draw-list.js';
import type { ColorLike } from '../../values/color.js';
import type { PanelItem } from '../panel/draw-list.js';
import { recordDrawing } from '../panel/pen.js';
import type { FontOptions } from '../text/text-block.js';
import { ink, wash } from '../theme/theme.js';
import { DUE } from '../tree/due.js';
import type { WidgetPointerEvent } from '../tree/events.js';
import { contains, facing, paintBackground } from '../tree/surfaces.js';
import { Widget } from '../tree/widget.js';
import type { WidgetOptions } from '../tree/widget-options.js';

/** A widget that is hovered, pressed and focused. One pointer holds it at a time. */
export abstract class Control<Options extends WidgetOptions> extends Widget<Options> {
  private readonly hovers = new Set<number>();
  private holder: number | undefined;
  private heldInside = false;

  get hovered(): boolean {
    return this.hovers.size > 0 && this.enabled;
  }

  get pressed(): boolean {
    return this.holder !== undefined && (this.heldInside || this.keepsDrag) && this.enabled;
  }

  /** @internal */
  override get isControl(): boolean {
    return true;
  }

  /** @internal */
  override get isClicked(): boolean {
    return !this.onDrag;
  }

  /** @internal */
  override get solid(): boolean {
    return true;
  }

  /** @internal */
  override get focusable(): boolean {
    return this.enabled && this.shown;
  }

  /** @internal */
  override get cursor(): string {
    return this.enabled ? 'pointer' : 'not-allowed';
  }

  /** @internal */
  override handlePointer(event: WidgetPointerEvent): boolean {
    const { type, pointer } = event;
    if (type === 'wheel') return false;
    this.invalidate(DUE.paint);
    if (type === 'enter') this.hovers.add(pointer);
    if (type === 'leave') this.hovers.delete(pointer);
    if (type === 'enter' || type === 'leave') return false;
    if (type === 'down' && this.enabled) this.holder ??= pointer;
    if (pointer !== this.holder) return this.enabled;
    if (type === 'up' || type === 'cancel') this.holder = undefined;
    if (type === 'cancel' || !this.enabled) return false;
    this.heldInside = contains(this.bounds, event.x, event.y);
    if (type !== 'up') this.onDrag?.(event);
    else if (this.heldInside && !this.onDrag) this.activate();
    return true;
  }

  /** @internal */
  override onDetach(): void {
    this.holder = undefined;
  }

  /** Gets the press and each move of a control that is dragged, not clicked. */
  protected onDrag?(event: WidgetPointerEvent): void;

  /** The font size, by which its parts are sized. */
  protected get em(): number {
    return (this.values as FontOptions).fontSize ?? this.theme.fontSize;
  }

  protected ems(count: number): number {
    return Math.round(count * this.em);
  }

  /** A square of `side` ems, half way down, whose near edge is `inset` ems from the side on which lines end. */
  protected endSquare(side: number, inset: number): Rectangle {
    const [size, { width, height }] = [this.ems(side), this.frame];
    return facing(this, {
      x: width - this.ems(inset) - size,
      y: Math.round((height - size) / 2),
      width: size,
      height: size,
    });
  }

  /** A colour as the control's state shades it. */
  protected shade(color: ColorLike): ColorLike {
    if (this.pressed) return wash(color, this.theme.pressed);
    return this.hovered ? wash(color, this.theme.hover) : color;
  }

  /** Its whole face, shaded by its state. Its options override `defaults`. */
  protected face(defaults: WidgetOptions & { background: ColorLike }): BoxItem {
    const box = paintBackground(this, { radius: this.theme.radius, ...defaults }) as BoxItem;
    box.color = ink(this.shade(this.values.background ?? defaults.background));
    return box;
  }
}

/** A small mark, such as a tick, drawn through points that are given as shares of a square. */
export function mark({ x, y, width: size }: Rectangle, color: ColorLike, points: readonly number[][]): PanelItem {
  const [red, green, blue, alpha] = ink(color);
  const commands = recordDrawing((pen) => {
    pen.strokeStyle = new Color(red, green, blue).getStyle();
    pen.globalAlpha = alpha;
    pen.lineWidth = size * 0.12;
    pen.lineCap = pen.lineJoin = 'round';
    pen.beginPath();
    for (const [u, v] of points) pen.lineTo(u * size, v * size);
    pen.stroke();
  });
  return { kind: 'drawing', x, y, width: size, height: size, commands };
}

export const TICK = [
  [0.26, 0.52],
  [0.44, 0.69],
  [0.75, 0.33],
];
