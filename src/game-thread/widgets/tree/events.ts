import type { Widget } from './widget.js';

export type { Semantics, TextEdit } from '../../../shared/widget-page.js';

export interface WidgetPointerEvent {
  type: 'enter' | 'leave' | 'down' | 'move' | 'up' | 'cancel' | 'wheel';
  pointer: number;
  /** In panel pixels. It may lie outside the panel while a widget holds the pointer. */
  x: number;
  y: number;
  touch?: boolean;
  shift?: boolean;
  /** 2 for the second press of a double click. */
  clicks?: number;
  /** Of a wheel, in pixels. */
  deltaX?: number;
  deltaY?: number;
}

export interface WidgetKeyEvent {
  /** As `KeyboardEvent.key`. */
  key: string;
  shift?: boolean;
  /** The key is being held, perhaps since before the widget had the focus. */
  repeat?: boolean;
}

/** Called in the middle of changes, so an observer only takes notes. */
export interface TreeObserver {
  focusChanged?(): void;
  semanticsChanged?(widget: Widget): void;
  /** A widget was added, removed, shown or hidden, with all inside it. */
  structureChanged?(widget: Widget): void;
  /** A pointer or game code changed the text or the selection of a field. */
  editChanged?(field: Widget): void;
}
