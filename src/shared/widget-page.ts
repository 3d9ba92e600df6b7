/** A text field's content. Offsets are in UTF-16 units, as in the DOM. */
export interface TextEdit {
  value: string;
  selectionStart: number;
  selectionEnd: number;
  /** Whether the caret is at the selection's start. */
  backward?: boolean;
  /** The part that an input method is still composing. */
  composition?: readonly [number, number];
}

/** A widget as a screen reader meets it. */
export interface Semantics {
  role: 'text' | 'img' | 'group' | 'button' | 'checkbox' | 'slider' | 'progressbar' | 'combobox' | 'textbox';
  name: string;
  disabled?: boolean;
  checked?: boolean;
  value?: number | string;
  min?: number;
  max?: number;
  step?: number;
  options?: readonly string[];
  expanded?: boolean;
  password?: boolean;
  placeholder?: string;
  live?: boolean;
}

export interface MirroredWidget extends Semantics {
  id: number;
  /** The `serial` of the last change that the page made to it. A value from before a later one is stale. */
  seen: number;
  lang?: string;
  edit?: TextEdit;
  maxLength?: number;
  inputMode?: string;
}

/** Left, top, width and height. */
export type CanvasBox = readonly [number, number, number, number];

/** What the game's panels ask of the page. Each part is there only when it changed. A widget id of 0 means none. */
export interface PageUpdate {
  widgets?: MirroredWidget[];
  /** Panels that have come or gone. Tab goes through them in the order of their coming. */
  panels?: [id: number, isPresent: boolean][];
  /** Widgets that are gone. */
  removed?: number[];
  /** Widgets that are new or have moved, each with the one that it follows in its panel's reading order. */
  placed?: [id: number, panel: number, after: number][];
  /** `seen` is the `serial` of the page's last change of focus. After a later one, this is stale. */
  focus?: [id: number, seen: number];
  /** The text field under a finger. A phone opens its keyboard only if the page focuses it as the finger lifts. */
  tap?: number;
  /** Where that field or the focused widget is, in CSS pixels of the canvas. */
  place?: [id: number, box?: CanvasBox];
  /** The cursor for a mouse that is on a panel, and else the empty string. */
  cursor?: string;
  /** Whether the mouse is on something that scrolls. */
  wheel?: boolean;
  /** A press that the page kept from a host, but which met one of the game's meshes before the panel. */
  declined?: [pointerId: number, time: number | undefined];
}

/** What the user did to a widget's element on the page. */
export type MirrorEvent = { type: 'mirror'; id: number; serial: number } & (
  | { action: 'focus' | 'blur' }
  | { action: 'activate'; value?: number | string | boolean }
  // `typed` is false for a change to a field that has no focus, as by autofill.
  | { action: 'edit'; before: TextEdit; edit: TextEdit; typed: boolean }
);
