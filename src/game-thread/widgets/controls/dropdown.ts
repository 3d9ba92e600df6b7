import { MathUtils } from 'three';
import { checkChoice, checkFunction, invalid } from '../../../shared/check.js';
import type { LayoutStyle } from '../layout/layout-style.js';
import { checkString } from '../limits.js';
import type { PanelItem } from '../panel/draw-list.js';
import { FONT_CHECKS, type FontOptions, TextBlock } from '../text/text-block.js';
import { DUE } from '../tree/due.js';
import type { Semantics, WidgetKeyEvent } from '../tree/events.js';
import { contentBox, paintRing } from '../tree/surfaces.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import { Control, mark } from './control.js';
import { ONE_LINE, OptionRow, ROW_PADDING } from './option-row.js';
import { isCutOff, POPUP_PADDING, placeList } from './popup.js';
import { type ScrollView, scrollView } from './scroll-view.js';

export interface DropdownOptions<Value extends string = string> extends WidgetOptions, FontOptions {
  options: readonly Value[];
  /** One of the options. By default none is chosen. */
  value?: NoInfer<Value>;
  /** Shown while none is chosen. */
  placeholder?: string;
  onChange?(value: NoInfer<Value>): void;
}

const MAX_OPTIONS = 1000;
const CHEVRON = [
  [0.22, 0.38],
  [0.5, 0.66],
  [0.78, 0.38],
];

function checkList(name: string, list: unknown): string[] {
  if (!Array.isArray(list) || list.length > MAX_OPTIONS || new Set(list).size < list.length) {
    throw invalid(name, `an array of at most ${MAX_OPTIONS} different strings`, list);
  }
  return Array.from(list, (option) => checkString('an option', option));
}

const KIND = {
  name: 'dropdown',
  checks: {
    ...WIDGET_CHECKS,
    ...FONT_CHECKS,
    options: checkList,
    value: checkString,
    placeholder: checkString,
    onChange: checkFunction,
  },
  checkTogether({ options, value }: DropdownOptions) {
    if (!options) checkList('options', options);
    if (value !== undefined) checkChoice("a dropdown's value", value, options);
  },
};

export class Dropdown<Value extends string = string> extends Control<DropdownOptions<Value>> {
  /** @internal */
  highlighted = -1;
  private readonly block = new TextBlock(ONE_LINE);
  private popup: ScrollView | undefined;

  /** @internal */
  constructor(options: DropdownOptions<Value>) {
    super(KIND, options);
  }

  /** Setting it does not call `onChange`. */
  get value(): Value | undefined {
    return this.values.value;
  }

  set value(value: Value | undefined) {
    this.set({ value });
  }

  get expanded(): boolean {
    return this.popup !== undefined;
  }

  /** @internal */
  override handleKey({ key, repeat }: WidgetKeyEvent): boolean {
    const { popup } = this;
    const { options } = this.values;
    if (key === 'Enter' || key === ' ') {
      if (!repeat) this.activate(popup && options[this.highlighted]);
    } else if (key === 'Escape' && popup) {
      this.close();
    } else {
      const index = this.indexAfter(key);
      if (index < 0) return false;
      if (popup) this.highlight(index, true);
      else this.activate(options[index]);
    }
    return true;
  }

  /** @internal Chooses an option. With none, it opens or closes the list. */
  override activate(wanted?: unknown): void {
    if (!this.enabled) return;
    if (wanted === undefined && !this.popup) this.open();
    else this.close();
    const value = this.values.options.find((option) => option === wanted);
    if (value !== undefined && this.store('value', value)) this.values.onChange?.(value);
  }

  /** @internal */
  highlight(index: number, reveal = false): void {
    const rows = this.popup?.content.children ?? [];
    for (const changed of [this.highlighted, index]) rows[changed]?.invalidate(DUE.paint);
    this.highlighted = index;
    if (reveal && rows[index]) this.popup?.reveal(rows[index]);
  }

  /** @internal */
  override semantics(): Semantics {
    const { name = '', value, options, placeholder } = this.values;
    return { role: 'combobox', name, disabled: !this.enabled, value, options, placeholder, expanded: this.expanded };
  }

  /** @internal */
  override placePopup(): void {
    const { options } = this.values;
    const { font, lineHeight } = this.block.use('', this.values, this.theme);
    const widest = Math.ceil(Math.max(...options.map((option) => font.widthOf(option))));
    const { y, start, end } = ROW_PADDING;
    const row = { width: widest + this.ems(start) + this.ems(end), height: lineHeight + 2 * this.ems(y) };
    if (isCutOff(this)) this.close();
    else this.popup?.set(placeList(this, row, options.length));
  }

  /** @internal */
  override onFocusChange(): void {
    this.close();
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    const { theme, values } = this;
    const { value, placeholder = '' } = values;
    const borderColor = this.popup ? theme.focus : theme.border;
    items.push(this.face({ background: theme.control, borderWidth: 1, borderColor }));
    const color = value === undefined ? theme.mutedText : theme.text;
    this.block.use(value ?? placeholder, values, theme).paint(items, contentBox(this), color);
    items.push(mark(this.endSquare(0.9, 0.6), theme.mutedText, CHEVRON), ...paintRing(this));
  }

  /** @internal Its size does not follow its value, or choosing would move the layout. */
  override layoutStyle(): LayoutStyle {
    const { width, height } = this.values;
    return {
      minWidth: width === undefined ? this.ems(8) : undefined,
      minHeight: height === undefined ? this.ems(2.1) : undefined,
      padding: [0, this.ems(1.8), 0, this.ems(0.7)],
      ...super.layoutStyle(),
    };
  }

  protected override onOptionChange(name: keyof DropdownOptions): void {
    if (name === 'options' || name === 'value') this.close();
  }

  /** Where a key moves the choice to. A letter goes to the next option that starts with it. */
  private indexAfter(key: string): number {
    const { options, value } = this.values;
    const now = this.popup ? this.highlighted : options.indexOf(value as Value);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8, Home: -Infinity, End: Infinity };
    if (Object.hasOwn(steps, key)) {
      return options.length > 0 ? MathUtils.clamp(now + steps[key as keyof typeof steps], 0, options.length - 1) : -1;
    }
    const matches = (option: string) => key.length === 1 && option[0]?.toLowerCase() === key.toLowerCase();
    const next = options.findIndex((option, index) => index > now && matches(option));
    return next < 0 ? options.findIndex(matches) : next;
  }

  private open(): void {
    const { tree, theme } = this;
    const { options, value } = this.values;
    if (!tree || options.length === 0) return;
    // Losing the focus is what closes it.
    if (!this.focused) tree.focus(this);
    const style = { background: theme.popup, radius: theme.radius, borderWidth: 1, shadow: 18, padding: POPUP_PADDING };
    const rows = options.map((option, index) => new OptionRow(this, option, index));
    const popup = scrollView({ ...style, position: 'absolute' }, rows);
    popup.isPopup = true;
    popup.container = this;
    this.show(popup);
    tree.attach(popup);
    this.placePopup();
    this.highlight(options.indexOf(value as Value), true);
  }

  private close(): void {
    if (!this.popup) return;
    this.tree?.detach(this.popup);
    this.popup.container = undefined;
    this.show(undefined);
  }

  private show(popup: ScrollView | undefined): void {
    this.popup = popup;
    this.members = popup ? [popup] : [];
    this.invalidate(DUE.all);
    this.tree?.observer?.semanticsChanged?.(this);
  }
}

/**
 * One choice out of a list, which opens over the rest of the panel.
 *
 * @example
 * dropdown({ name: 'Quality', options: ['Low', 'High'], value: 'High', onChange: setQuality });
 */
export function dropdown<const Value extends string>(options: DropdownOptions<Value>): Dropdown<Value> {
  return new Dropdown(options);
}
