import { checkFunction } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { oneOf } from '../../values/schema.js';
import type { Size } from '../layout/layout-node.js';
import type { LayoutStyle } from '../layout/layout-style.js';
import { checkString } from '../limits.js';
import type { PanelItem } from '../panel/draw-list.js';
import { TextWidget } from '../text/text.js';
import { FONT_CHECKS, type FontOptions, TextBlock } from '../text/text-block.js';
import { type Child, checkChildren } from '../tree/container.js';
import type { Semantics, WidgetKeyEvent } from '../tree/events.js';
import { contentBox, paintRing } from '../tree/surfaces.js';
import { walk } from '../tree/widget.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import { Control } from './control.js';

export interface ButtonOptions extends WidgetOptions, FontOptions {
  label?: string;
  /** `primary` has the accent colour, and `ghost` has no face until it is hovered. */
  variant?: 'normal' | 'primary' | 'ghost';
  onClick?: () => void;
}

const CHECKS = {
  ...WIDGET_CHECKS,
  ...FONT_CHECKS,
  label: checkString,
  variant: oneOf(['normal', 'primary', 'ghost']),
  onClick: checkFunction,
};
const LABELLED = { name: 'button', checks: CHECKS };
const WITH_CHILDREN = {
  ...LABELLED,
  checkTogether({ label }: ButtonOptions) {
    if (!label) return;
    throw new TwinloopError('INVALID_ARGUMENT', 'a button has a label or children. Put a text() among the children.');
  },
};
const LABEL_STYLE = { fontWeight: 600, maxLines: 1, textAlign: 'center' } as const;

export class Button extends Control<ButtonOptions> {
  private readonly block = new TextBlock(LABEL_STYLE);

  /** @internal */
  constructor(options: ButtonOptions, children: readonly Child[] | undefined) {
    super(children ? WITH_CHILDREN : LABELLED, options);
    if (!children) {
      this.measure = (maxWidth): Size => this.block.use(this.label, this.values, this.theme).measure(maxWidth);
      return;
    }
    this.speaksForChildren = true;
    this.members = checkChildren(this, children);
    for (const child of this.members) child.container = this;
  }

  get label(): string {
    return this.values.label ?? '';
  }

  set label(label: string) {
    this.set({ label });
  }

  /** @internal */
  override handleKey({ key, repeat }: WidgetKeyEvent): boolean {
    if (key !== 'Enter' && key !== ' ') return false;
    if (!repeat) this.activate();
    return true;
  }

  /** @internal */
  override activate(): void {
    if (this.enabled) this.values.onClick?.();
  }

  /** @internal */
  override semantics(): Semantics {
    const words = [this.label];
    walk(this, (widget) => words.push(widget instanceof TextWidget ? widget.text : (widget.options.name ?? '')));
    return { role: 'button', name: this.values.name ?? words.filter(Boolean).join(' '), disabled: !this.enabled };
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    const { theme, values } = this;
    const { variant = 'normal' } = values;
    const background = { normal: theme.control, primary: theme.accent, ghost: 'transparent' }[variant];
    items.push(this.face({ background, borderWidth: variant === 'normal' ? 1 : 0 }));
    const color = variant === 'primary' ? theme.onAccent : theme.text;
    this.block.use(this.label, values, theme).paint(items, contentBox(this), color);
    items.push(...paintRing(this));
  }

  protected override defaultStyle(): LayoutStyle {
    // A button of a given size needs all of it for its label.
    const { width, height } = this.values;
    const padding = [height === undefined ? this.ems(0.4) : 0, this.ems(width === undefined ? 0.9 : 0.2)] as const;
    return { shrink: 0, padding, flow: 'row', align: 'center', justify: 'center', gap: this.ems(0.4) };
  }
}

/**
 * A button with a label, or with a row of other widgets inside it.
 *
 * @example
 * button({ label: 'Start', variant: 'primary', onClick: start });
 * button({ onClick: drink }, [image(potion, { width: 32, height: 32 }), text('Drink')]);
 */
export function button(options: ButtonOptions = {}, children?: readonly Child[]): Button {
  return new Button(options, children);
}
