import { checkBoolean, checkFunction } from '../../../shared/check.js';
import type { BoxItem, Rectangle } from '../../../shared/widgets/draw-list.js';
import { numberIn, oneOf } from '../../values/schema.js';
import type { LayoutStyle } from '../layout/layout-style.js';
import { checkString, MAX_TEXT_LENGTH } from '../limits.js';
import type { PanelItem } from '../panel/draw-list.js';
import { segment } from '../text/segments.js';
import { FONT_CHECKS, type FontOptions } from '../text/text-block.js';
import { column } from '../tree/container.js';
import { DUE } from '../tree/due.js';
import type { Semantics, TextEdit, WidgetKeyEvent, WidgetPointerEvent } from '../tree/events.js';
import { paintBackground } from '../tree/surfaces.js';
import { WIDGET_CHECKS, type WidgetOptions } from '../tree/widget-options.js';
import { Control } from './control.js';
import { FieldLine } from './field-line.js';

const INPUT_MODES = ['text', 'decimal', 'numeric', 'tel', 'search', 'email', 'url'] as const;

export interface TextFieldOptions extends WidgetOptions, FontOptions {
  value?: string;
  /** Shown while it is empty. */
  placeholder?: string;
  /** Draws a dot for each character. */
  password?: boolean;
  /** The most that the user can enter, in UTF-16 units. */
  maxLength?: number;
  /** Which keyboard a phone shows. */
  inputMode?: (typeof INPUT_MODES)[number];
  /** Called at each edit, also while an input method composes. */
  onChange?: (value: string) => void;
  /** Called on Enter. */
  onSubmit?: (value: string) => void;
}

const NEWLINES = /[\r\n]/g;
/** As the page's input does, which would otherwise disagree about every offset. */
const checkLine = (name: string, value: unknown) => checkString(name, value).replace(NEWLINES, '');

const KIND = {
  name: 'textField',
  checks: {
    ...WIDGET_CHECKS,
    ...FONT_CHECKS,
    value: checkLine,
    placeholder: checkString,
    password: checkBoolean,
    maxLength: numberIn({ integer: true, min: 0, max: MAX_TEXT_LENGTH }),
    inputMode: oneOf(INPUT_MODES),
    onChange: checkFunction,
    onSubmit: checkFunction,
  },
};

export class TextField extends Control<TextFieldOptions> {
  /** @internal */
  edit: TextEdit;
  private readonly line: FieldLine = new FieldLine(this);
  /** Where the drag that selects began. None after a double click, whose word a tremble must not undo. */
  private anchor: number | undefined;
  /** Its length before any composition. Code may have made that more than `maxLength`. */
  private settledLength = this.value.length;

  /** @internal */
  constructor(options: TextFieldOptions) {
    super(KIND, options);
    this.edit = caretAtEnd(this.value);
    const window = column({ grow: 1, shrink: 1, clip: true }, [this.line]);
    window.container = this;
    this.members = [window];
  }

  /** Setting it puts the caret at the end, and does not call `onChange`. */
  get value(): string {
    return this.values.value ?? '';
  }

  set value(value: string) {
    this.set({ value });
  }

  /** Selects from one offset to another, or everything. The caret is at `to`. */
  select(from = 0, to = this.value.length): void {
    const check = numberIn({ integer: true, min: 0, max: this.value.length });
    const [selectionStart, selectionEnd] = [check('from', from), check('to', to)].sort((a, b) => a - b);
    this.show({ value: this.value, selectionStart, selectionEnd, backward: to < from });
    this.tree?.observer?.editChanged?.(this);
  }

  /** @internal In panel pixels. */
  get caretBounds(): Rectangle {
    const { bounds, caret } = this.line;
    return { ...caret, x: bounds.x + caret.x, y: bounds.y + caret.y };
  }

  /** @internal Takes over what the user did in the page's input. */
  applyEdit(edit: TextEdit): void {
    if (!this.enabled) return;
    const before = this.value;
    // An input method may pass the limit until it commits.
    const allowed = (edit.composition ? undefined : this.values.maxLength) ?? MAX_TEXT_LENGTH;
    const limit = Math.max(allowed, this.settledLength);
    const tooLong = edit.value.length > limit;
    this.show(tooLong ? cutToFit(edit, limit) : edit);
    const { value } = this.edit;
    if (!edit.composition) this.settledLength = value.length;
    this.store('value', value);
    if (tooLong) this.tree?.observer?.editChanged?.(this);
    if (value !== before) this.values.onChange?.(value);
  }

  /** @internal Puts `text` in place of the selection, or of all from `start` to its end. */
  type(text: string, start = this.edit.selectionStart): void {
    const { value, selectionEnd } = this.edit;
    const before = value.slice(0, start) + text.replace(NEWLINES, '');
    const after = value.slice(selectionEnd);
    if (text && before.length + after.length > (this.values.maxLength ?? Infinity)) return;
    // Beforehand, because `onChange` may throw.
    this.tree?.observer?.editChanged?.(this);
    this.applyEdit({ ...caretAtEnd(before), value: before + after });
  }

  /** @internal */
  backspace(): void {
    const { value, selectionStart, selectionEnd } = this.edit;
    if (selectionStart < selectionEnd) this.type('');
    else this.type('', segment(value, 'grapheme').containing(selectionStart - 1)?.index ?? 0);
  }

  /** @internal */
  override get cursor(): string {
    return this.enabled ? 'text' : super.cursor;
  }

  /** @internal */
  override handleKey({ key, repeat }: WidgetKeyEvent): boolean {
    if (key === 'Enter' && !repeat) this.values.onSubmit?.(this.value);
    return key === 'Enter';
  }

  /** @internal */
  override activate(value?: unknown): void {
    if (typeof value === 'string') this.applyEdit(caretAtEnd(value));
    else this.focus();
  }

  /** @internal */
  override semantics(): Semantics {
    const { name, placeholder, password } = this.values;
    const { value, enabled } = this;
    return { role: 'textbox', name: name ?? placeholder ?? '', disabled: !enabled, value, password, placeholder };
  }

  /** @internal */
  override onFocusChange(): void {
    this.show({ ...this.edit, composition: undefined });
  }

  /** @internal */
  override paint(items: PanelItem[]): void {
    const { theme, focused } = this;
    const borderColor = focused ? theme.focus : this.hovered ? theme.mutedText : theme.border;
    const defaults = { background: theme.field, radius: theme.radius, borderWidth: focused ? 2 : 1, borderColor };
    items.push(paintBackground(this, defaults) as BoxItem);
  }

  protected override defaultStyle(): LayoutStyle {
    return { padding: [this.values.height === undefined ? this.ems(0.4) : 0, this.ems(0.7)] };
  }

  protected override onOptionChange(): void {
    this.line.invalidate(DUE.measure | DUE.paint);
    if (this.edit.value === this.value) return;
    this.settledLength = this.value.length;
    this.select(this.value.length);
  }

  protected override onDrag({ type, x, shift, touch, clicks = 1 }: WidgetPointerEvent): void {
    const offset = this.line.offsetAt(x - this.line.bounds.x);
    const { value, selectionStart, selectionEnd, backward } = this.edit;
    if (type === 'down') {
      this.keepsDrag = !touch;
      this.anchor = clicks > 1 ? undefined : shift ? (backward ? selectionEnd : selectionStart) : offset;
    }
    if (this.anchor !== undefined) this.select(Math.min(this.anchor, value.length), offset);
    if (type !== 'down' || clicks === 1) return;
    const byWord = clicks === 2 && !this.values.password;
    const word = byWord ? segment(value, 'word').containing(Math.min(offset, value.length - 1)) : undefined;
    this.select(word?.index, word && word.index + word.segment.length);
  }

  private show(edit: TextEdit): void {
    this.edit = edit;
    this.line.invalidate(DUE.paint);
  }
}

/** What is too much is taken from before the caret, where the new text is, and between whole characters. */
function cutToFit({ value, selectionEnd }: TextEdit, limit: number): TextEdit {
  const after = value.length - selectionEnd > limit ? '' : value.slice(selectionEnd);
  const kept = value.slice(0, segment(value, 'grapheme').containing(limit - after.length)?.index);
  return { ...caretAtEnd(kept), value: kept + after };
}

function caretAtEnd(value: string): TextEdit {
  return { value, selectionStart: value.length, selectionEnd: value.length };
}

/**
 * One line of text that the user edits.
 *
 * @example
 * const chat = textField({ name: 'Message', placeholder: 'Say something', onSubmit: send });
 */
export function textField(options: TextFieldOptions = {}): TextField {
  return new TextField(options);
}
