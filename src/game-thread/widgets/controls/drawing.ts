import { checkFunction } from '../../../shared/check.js';
import { fromReport, toReport } from '../../../shared/errors.js';
import { checkString } from '../limits.js';
import type { PanelItem } from '../panel/draw-list.js';
import { type Pen, recordDrawing } from '../panel/pen.js';
import { DUE } from '../tree/due.js';
import type { Semantics, WidgetPointerEvent } from '../tree/events.js';
import { contentBox } from '../tree/surfaces.js';
import { Widget } from '../tree/widget.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';

export interface DrawingOptions extends WidgetOptions {
  /** Draws all of it on a clear canvas: at first, when its size or options change, and after `redraw()`. */
  draw?: (pen: Pen, width: number, height: number) => void;
  /** `x` and `y` are counted as the pen's are. Returning true takes a `wheel`, or a `down` and the drag after it. */
  onPointer?: (event: WidgetPointerEvent) => unknown;
  /** A CSS cursor. */
  cursor?: string;
}

const KIND = {
  name: 'drawing',
  checks: { ...WIDGET_CHECKS, draw: checkFunction, onPointer: checkFunction, cursor: checkString },
};

export class Drawing extends Widget<DrawingOptions> {
  private failed = false;
  /** The pen's origin at each pointer's press, since the drag may change the layout. */
  private readonly origins = new Map<number, { x: number; y: number }>();

  /** @internal */
  constructor(options: DrawingOptions) {
    super(KIND, options);
    this.keepsDrag = true;
  }

  /** Has `draw` called once at the end of the tick, however often this is called. */
  redraw(): void {
    this.invalidate(DUE.paint);
  }

  /** @internal */
  override get solid(): boolean {
    return true;
  }

  /** @internal */
  override get takesWheel(): boolean {
    return this.values.onPointer !== undefined && this.enabled;
  }

  /** @internal */
  override get cursor(): string | undefined {
    return this.values.cursor;
  }

  /** @internal */
  override handlePointer(event: WidgetPointerEvent): boolean {
    const { onPointer } = this.values;
    const { type, pointer } = event;
    const [bounds, area] = [this.bounds, contentBox(this)];
    const isDrag = type === 'move' || type === 'up' || type === 'cancel';
    const origin = (isDrag && this.origins.get(pointer)) || { x: bounds.x + area.x, y: bounds.y + area.y };
    if (type === 'up' || type === 'cancel') this.origins.delete(pointer);
    // What began while it was enabled must still end.
    if (!onPointer || !(this.enabled || type === 'cancel' || type === 'leave')) return false;
    const takes = onPointer({ ...event, x: event.x - origin.x, y: event.y - origin.y }) === true;
    if (takes && type === 'down') this.origins.set(pointer, origin);
    return takes;
  }

  /** @internal */
  override semantics(): Semantics | undefined {
    const { name } = this.values;
    return name ? { role: 'img', name, disabled: !this.enabled } : undefined;
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    super.paint(items);
    const { draw } = this.values;
    const area = contentBox(this);
    if (!draw || area.width === 0 || area.height === 0) return;
    try {
      items.push({ kind: 'drawing', ...area, commands: recordDrawing((pen) => draw(pen, area.width, area.height)) });
      this.failed = false;
    } catch (thrown) {
      // The rest of the panel still draws, and a plot that throws on every tick is reported once.
      if (!this.failed) this.tree?.link?.report(fromReport(toReport(thrown, 'GAME_ERROR', "a drawing's draw() threw")));
      this.failed = true;
    }
  }
}

/**
 * A widget that game code draws, with the calls of a 2D canvas.
 *
 * @example
 * const plot = drawing({ height: 80, draw: (pen, width, height) => pen.fillRect(0, 0, width * load, height) });
 * world.onTick(() => plot.redraw());
 */
export function drawing(options: DrawingOptions = {}): Drawing {
  return new Drawing(options);
}
