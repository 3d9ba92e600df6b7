import { MathUtils } from 'three';
import { checkFunction, checkNumber, invalid, POSITIVE } from '../../../shared/check.js';
import type { ColorLike } from '../../values/color.js';
import { checkColor, numberIn } from '../../values/schema.js';
import type { Size } from '../layout/layout-node.js';
import type { PanelItem } from '../panel/draw-list.js';
import { ink, keyFacing } from '../theme/theme.js';
import type { Semantics, WidgetKeyEvent, WidgetPointerEvent } from '../tree/events.js';
import { facing, filledBox, insidePadding, paintRing, pointWithin } from '../tree/surfaces.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import { Control } from './control.js';

export interface SliderOptions extends WidgetOptions {
  /** 0 by default. */
  min?: number;
  /** 1 by default. */
  max?: number;
  /** Values lie a whole number of these above `min`. By default any value goes. */
  step?: number;
  value?: number;
  /** In place of the theme's accent. */
  color?: ColorLike;
  onChange?: (value: number) => void;
}

const KIND = {
  name: 'slider',
  checks: {
    ...WIDGET_CHECKS,
    min: checkNumber,
    max: checkNumber,
    step: numberIn(POSITIVE),
    value: checkNumber,
    color: checkColor,
    onChange: checkFunction,
  },
  checkTogether({ min = 0, max = 1 }: SliderOptions) {
    if (!(max > min && Number.isFinite(max - min))) throw invalid("a slider's max", `above its min of ${min}`, max);
  },
};
const KEY_STEPS = new Map(
  Object.entries({ ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, PageUp: 10, PageDown: -10 }),
);

export class Slider extends Control<SliderOptions> {
  /** The rail as it lay at the press, in panel pixels, since the drag may change the layout. */
  private pressedRail = { start: 0, travel: 1 };

  /** @internal */
  constructor(options: SliderOptions) {
    super(KIND, options);
    this.keepsDrag = true;
  }

  /** Always within the range and on a step. Setting it does not call `onChange`. */
  get value(): number {
    return this.settle(this.values.value ?? -Infinity);
  }

  set value(value: number) {
    this.store('value', checkNumber('value', value));
  }

  /** @internal */
  override handleKey({ key, shift }: WidgetKeyEvent): boolean {
    const { min = 0, max = 1, step = (max - min) / 100 } = this.values;
    const steps = KEY_STEPS.get(keyFacing(this.theme, key));
    if (steps) this.activate(this.value + steps * step * (shift ? 10 : 1));
    else if (key === 'Home' || key === 'End') this.activate(key === 'Home' ? min : max);
    else return false;
    return true;
  }

  /** @internal */
  override activate(wanted?: number | string | boolean): void {
    const value = this.settle(Number(wanted));
    if (!this.enabled || Number.isNaN(value) || value === this.value) return;
    this.store('value', value);
    this.values.onChange?.(value);
  }

  /** @internal */
  override semantics(): Semantics {
    const { name = '', min = 0, max = 1, step } = this.values;
    return { role: 'slider', name, disabled: !this.enabled, value: this.value, min, max, step };
  }

  /** @internal */
  override measure(maxWidth: number): Size {
    return { width: Math.min(this.ems(8), maxWidth), height: this.ems(1.5) };
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    super.paint(items);
    const { theme } = this;
    const { min = 0, max = 1, color = theme.accent } = this.values;
    const { area, side, travel } = this.rail;
    const thickness = this.ems(0.3);
    const middle = area.y + area.height / 2;
    const track = { ...area, y: Math.round(middle - thickness / 2), height: thickness };
    const x = area.x + (travel * (this.value - min)) / (max - min);
    const knob = facing(this, { x, y: Math.round(middle - side / 2), width: side, height: side });
    const stretch = (from: number, to: number, fill: ColorLike) =>
      filledBox(facing(this, { ...track, x: from, width: Math.max(to - from, 0) }), fill, thickness / 2);
    // A dimmed knob would show the track through itself.
    const under = this.enabled ? side / 2 : -2;
    const spread = this.pressed ? side * 0.3 : this.hovered ? side * 0.2 : 0;
    const [red, green, blue, alpha] = ink(color);
    items.push(stretch(x + side - under, area.x + area.width, theme.control), stretch(area.x, x + under, color), {
      ...filledBox(knob, theme.onAccent, side / 2),
      border: { width: side * 0.2, color: ink(color) },
      shadow: spread ? { x: 0, y: 0, blur: 1, spread, color: [red, green, blue, alpha * 0.3] } : undefined,
    });
    items.push(...paintRing(this, knob, side / 2));
  }

  protected override onDrag(event: WidgetPointerEvent): void {
    const { min = 0, max = 1 } = this.values;
    if (event.type === 'down') {
      const { area, side, travel } = this.rail;
      const sense = this.theme.direction === 'rtl' ? -1 : 1;
      const along = pointWithin(this, event).x - area.x - side / 2;
      this.pressedRail = { start: event.x - along * sense, travel: travel * sense };
    }
    this.activate(min + ((max - min) * (event.x - this.pressedRail.start)) / this.pressedRail.travel);
  }

  private get rail() {
    const area = insidePadding(this);
    const side = Math.min(this.ems(1.1), area.height);
    return { area, side, travel: Math.max(area.width - side, 1) };
  }

  private settle(value: number): number {
    const { min = 0, max = 1, step } = this.values;
    if (!step) return MathUtils.clamp(value, min, max);
    const steps = MathUtils.clamp(Math.round((value - min) / step), 0, Math.floor((max - min) / step + 1e-9));
    // Three steps of 0.1 are 0.3, and from -0.3 they are 0.
    const digits = MathUtils.clamp(14 - Math.ceil(Math.log10(Math.max(-min, max))), 0, 100);
    return Number((min + steps * step).toFixed(digits)) + 0;
  }
}

/**
 * @example
 * slider({ name: 'Volume', min: 0, max: 100, step: 5, value: 80, onChange: setVolume });
 */
export function slider(options: SliderOptions = {}): Slider {
  return new Slider(options);
}
