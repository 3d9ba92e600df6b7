import type { CanvasBox, MirrorEvent, MirroredWidget, Semantics, TextEdit } from '../../shared/widget-page.js';

type Role = Semantics['role'];

// Native controls, because screen readers on phones can adjust no others.
const TAGS: Record<Role, [tag: string, attributes?: Record<string, string>]> = {
  text: ['div'],
  img: ['div', { role: 'img' }],
  group: ['div', { role: 'group' }],
  button: ['button', { type: 'button' }],
  checkbox: ['input', { type: 'checkbox' }],
  slider: ['input', { type: 'range' }],
  progressbar: ['progress'],
  combobox: ['select'],
  textbox: ['input', { autocomplete: 'off', spellcheck: 'false', dir: 'auto' }],
};

const STYLE = {
  position: 'absolute',
  margin: '0',
  padding: '0',
  border: '0',
  overflow: 'clip',
  whiteSpace: 'nowrap',
  // iOS shows a caret whatever the opacity, and zooms the page to a field with smaller text.
  caretColor: 'transparent',
  fontSize: '16px',
};
const NOWHERE: CanvasBox = [0, 0, 1, 1];

/** One widget's element. The game's strings only ever become text and attribute values. */
export class MirrorElement {
  readonly node: HTMLElement;
  /** Counts the changes that were sent to the game. */
  private serial = 0;
  private composition: [number, number] | undefined;
  /** The content as it was last reported or written. The next report is the change from it. */
  private known: TextEdit = { value: '', selectionStart: 0, selectionEnd: 0, backward: false };

  constructor(
    readonly id: number,
    readonly role: Role,
    private readonly send: (event: MirrorEvent) => void,
  ) {
    const [tag, attributes = {}] = TAGS[role];
    this.node = document.createElement(tag);
    this.setAttributes(attributes);
    Object.assign(this.node.style, STYLE);
    this.place();
  }

  place([left, top, width, height] = NOWHERE): void {
    Object.assign(this.node.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
  }

  update(widget: MirroredWidget): void {
    // A browser tells of a new selection only in a later task.
    this.reportEdit();
    const { role, field } = this;
    const { name, disabled, min, max, step, password, placeholder, lang, live } = widget;
    this.setAttributes({ lang, 'aria-live': live ? 'polite' : undefined });
    if (role === 'group') this.setAttributes({ tabindex: disabled ? undefined : 0 });
    if (role === 'text' || role === 'button') field.textContent = name;
    else this.setAttributes({ 'aria-label': name || undefined });
    field.disabled = disabled === true;
    if (role === 'slider') this.setAttributes({ min, max, step: step || 'any' });
    if (role === 'combobox') this.setOptions(widget.options ?? []);
    if (role === 'textbox') {
      const { maxLength: maxlength, inputMode: inputmode } = widget;
      this.setAttributes({ type: password ? 'password' : 'text', placeholder, maxlength, inputmode });
    }
    // The user has changed the value since. The game will answer that change too.
    if (widget.seen !== this.serial) return;
    if (widget.edit) this.setEdit(widget.edit);
    else if (role === 'checkbox') field.checked = widget.checked === true;
    else if (role === 'progressbar') this.setAttributes({ max, value: widget.value });
    else if (role === 'slider' || role === 'combobox') field.value = String(widget.value);
  }

  /** Tells the game what the user has done to the element. */
  report(): void {
    const { id, role, field } = this;
    if (role === 'textbox') {
      this.reportEdit();
      return;
    }
    const values: Partial<Record<Role, number | string | boolean>> = {
      checkbox: field.checked,
      slider: field.valueAsNumber,
      combobox: field.value,
    };
    this.send({ type: 'mirror', action: 'activate', id, serial: ++this.serial, value: values[role] });
  }

  reportEdit(): void {
    if (this.role !== 'textbox') return;
    const [before, edit] = [this.known, this.readEdit()];
    if (JSON.stringify(edit) === JSON.stringify(before)) return;
    this.known = edit;
    const typed = this.node.matches(':focus');
    this.send({ type: 'mirror', action: 'edit', id: this.id, serial: ++this.serial, before, edit, typed });
  }

  /** For a field that the game may be about to empty. The game keeps the limit too, and will state it again. */
  removeMaxLength(): void {
    this.node.removeAttribute('maxlength');
  }

  compose({ type, data }: CompositionEvent): void {
    const start = this.composition?.[0] ?? this.field.selectionStart ?? 0;
    this.composition = type === 'compositionend' ? undefined : [start, start + data.length];
    // The others are followed by an input event.
    if (type === 'compositionend') this.reportEdit();
  }

  private get field(): HTMLInputElement {
    return this.node as HTMLInputElement;
  }

  private readEdit(): TextEdit {
    const { value, selectionStart, selectionEnd, selectionDirection } = this.field;
    return {
      value,
      selectionStart: selectionStart ?? 0,
      selectionEnd: selectionEnd ?? 0,
      backward: selectionDirection === 'backward',
      composition: this.composition,
    };
  }

  /** Writing even the same value or selection would end a composition, and clear the history of undo. */
  private setEdit({ value, selectionStart, selectionEnd, backward = false, composition }: TextEdit): void {
    const { field } = this;
    // The game has taken this composition into its own text, which can wait until that is committed.
    if (composition && this.composition) return;
    if (field.value !== value) {
      field.value = value;
      this.composition = undefined;
    }
    const isTurned = selectionStart < selectionEnd && backward !== (field.selectionDirection === 'backward');
    if (field.selectionStart !== selectionStart || field.selectionEnd !== selectionEnd || isTurned) {
      field.setSelectionRange(selectionStart, selectionEnd, backward ? 'backward' : 'forward');
    }
    this.known = this.readEdit();
  }

  private setOptions(labels: readonly string[]): void {
    const { options } = this.node as HTMLSelectElement;
    if (options.length === labels.length && labels.every((label, index) => options[index].value === label)) return;
    options.length = 0;
    for (const label of labels) options.add(new Option(label, label));
  }

  private setAttributes(attributes: Record<string, string | number | undefined>): void {
    const { node } = this;
    for (const [name, value] of Object.entries(attributes)) {
      if (value === undefined) node.removeAttribute(name);
      else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
    }
  }
}
