import { MathUtils } from 'three';
import { checkNumber } from '../../../shared/check.js';
import type { BoxItem } from '../../../shared/widgets/draw-list.js';
import type { ColorLike } from '../../values/color.js';
import { checkColor } from '../../values/schema.js';
import type { Size } from '../layout/layout-node.js';
import type { PanelItem } from '../panel/draw-list.js';
import type { Semantics } from '../tree/events.js';
import { facing, filledBox, insidePadding, paintBackground } from '../tree/surfaces.js';
import { Widget } from '../tree/widget.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';

export interface ProgressBarOptions extends WidgetOptions {
  /** From 0 to 1. */
  value?: number;
  /** In place of the theme's accent. `background` colours the track. */
  color?: ColorLike;
}

const KIND = { name: 'progressBar', checks: { ...WIDGET_CHECKS, value: checkNumber, color: checkColor } };

export class ProgressBar extends Widget<ProgressBarOptions> {
  /** @internal */
  constructor(options: ProgressBarOptions) {
    super(KIND, options);
  }

  /** Kept between 0 and 1. */
  get value(): number {
    return MathUtils.clamp(this.values.value ?? 0, 0, 1);
  }

  set value(value: number) {
    this.store('value', checkNumber('value', value));
  }

  /** @internal */
  override get solid(): boolean {
    return true;
  }

  /** @internal */
  override semantics(): Semantics {
    const { name = '' } = this.values;
    return { role: 'progressbar', name, disabled: !this.enabled, value: this.value, min: 0, max: 1 };
  }

  /** @internal */
  override measure(maxWidth: number): Size {
    const em = this.theme.fontSize;
    return { width: Math.min(8 * em, maxWidth), height: Math.round(em / 2) };
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    const { theme, value } = this;
    const { color = theme.accent, radius = Math.min(theme.radius, this.frame.height / 2) } = this.values;
    const area = insidePadding(this);
    items.push(paintBackground(this, { background: theme.control, radius }) as BoxItem);
    if (value > 0) items.push(filledBox(facing(this, { ...area, width: area.width * value }), color, radius));
  }
}

/**
 * @example
 * const health = progressBar({ name: 'Health', value: 1, color: '#e5484d' });
 * health.value = 0.4;
 */
export function progressBar(options: ProgressBarOptions = {}): ProgressBar {
  return new ProgressBar(options);
}
