import { checkBoolean, checkFunction } from '../../../shared/check.js';
import type { Size } from '../layout/layout-node.js';
import type { LayoutStyle } from '../layout/layout-style.js';
import { checkString } from '../limits.js';
import type { PanelItem } from '../panel/draw-list.js';
import { FONT_CHECKS, type FontOptions, TextBlock } from '../text/text-block.js';
import { ink } from '../theme/theme.js';
import type { Semantics, WidgetKeyEvent } from '../tree/events.js';
import { facing, filledBox, insidePadding, paintRing } from '../tree/surfaces.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import { Control, mark, TICK } from './control.js';

export interface CheckboxOptions extends WidgetOptions, FontOptions {
  label?: string;
  checked?: boolean;
  onChange?: (checked: boolean) => void;
}

const KIND = {
  name: 'checkbox',
  checks: { ...WIDGET_CHECKS, ...FONT_CHECKS, label: checkString, checked: checkBoolean, onChange: checkFunction },
};
const [SIDE, GAP] = [1.2, 0.5];

export class Checkbox extends Control<CheckboxOptions> {
  private readonly block = new TextBlock({ side: 'ltr' });

  /** @internal */
  constructor(options: CheckboxOptions) {
    super(KIND, options);
  }

  /** Setting it does not call `onChange`. */
  get checked(): boolean {
    return this.values.checked ?? false;
  }

  set checked(checked: boolean) {
    this.set({ checked });
  }

  /** @internal */
  override handleKey({ key, repeat }: WidgetKeyEvent): boolean {
    if (key === ' ' && !repeat) this.activate();
    return key === ' ';
  }

  /** @internal */
  override activate(value?: unknown): void {
    const checked = typeof value === 'boolean' ? value : !this.checked;
    if (!this.enabled || checked === this.checked) return;
    this.store('checked', checked);
    this.values.onChange?.(checked);
  }

  /** @internal */
  override semantics(): Semantics {
    const { name, label = '' } = this.values;
    return { role: 'checkbox', name: name ?? label, disabled: !this.enabled, checked: this.checked };
  }

  /** @internal */
  override measure(maxWidth: number): Size {
    const { width, height } = this.caption.measure(Math.max(maxWidth - this.indent, 0));
    return { width: width + this.indent, height };
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    super.paint(items);
    const { theme, checked, indent } = this;
    const area = insidePadding(this);
    const side = this.ems(SIDE);
    const top = Math.round(area.y + (area.height - side) / 2);
    const square = facing(this, { x: area.x, y: top, width: side, height: side });
    const radius = Math.min(theme.radius, side / 4);
    const box = filledBox(square, this.shade(checked ? theme.accent : theme.field), radius);
    if (!checked) box.border = { width: 2, color: ink(this.hovered ? theme.mutedText : theme.border) };
    items.push(box);
    const beside = facing(this, { ...area, x: area.x + indent, width: Math.max(area.width - indent, 0) });
    this.caption.paint(items, beside, theme.text);
    if (checked) items.push(mark(square, theme.onAccent, TICK));
    items.push(...paintRing(this, square, radius));
  }

  protected override defaultStyle(): LayoutStyle {
    return { shrink: 0, padding: [this.ems(0.1), 0] };
  }

  private get caption(): TextBlock {
    return this.block.use(this.values.label ?? '', this.values, this.theme);
  }

  private get indent(): number {
    return this.ems(this.values.label ? SIDE + GAP : SIDE);
  }
}

/**
 * @example
 * checkbox({ label: 'Shadows', checked: true, onChange: (checked) => (sun.castShadow = checked) });
 */
export function checkbox(options: CheckboxOptions = {}): Checkbox {
  return new Checkbox(options);
}
