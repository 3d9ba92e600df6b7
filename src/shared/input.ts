import type { MirrorEvent, PageUpdate } from './widget-page.js';

export interface KeyInput {
  type: 'key';
  code: string;
  down: boolean;
  /** For widgets: what the key means on the user's layout, if that is not its `code`. */
  key?: string;
  shift?: boolean;
  repeat?: boolean;
}

export interface PointerInput {
  type: 'pointer';
  id: number;
  kind: string;
  x: number;
  y: number;
  /** The DOM's bit mask of held buttons. */
  buttons: number;
  /** A locked pointer stands still, and moves by these. */
  dx?: number;
  dy?: number;
  shift?: boolean;
  /** A host's scene has decided that no panel is within reach here. */
  blocked?: boolean;
  /** The event's time stamp, by which the page knows a press that the game declines. */
  time?: number;
}

/** What the page tells the game worker about its user. Positions are CSS pixels from the canvas's top left corner. */
export type InputEvent =
  | KeyInput
  | PointerInput
  | { type: 'pointerGone'; id: number }
  | { type: 'pointerLock'; locked: boolean }
  | { type: 'wheel'; x: number; y: number }
  /** `buttons` holds how far each is pressed, from 0 to 1. */
  | { type: 'gamepad'; index: number; id: string; buttons: readonly number[]; axes: readonly number[] }
  | { type: 'gamepadGone'; index: number }
  | { type: 'blur' }
  | MirrorEvent;

/** What the game asks of the page. A claimed wheel no longer scrolls it. */
export type InputRequest =
  { type: 'claimWheel' | 'sendGamepads' | 'lockPointer' | 'unlockPointer' } | { type: 'widgets'; update: PageUpdate };

/** The size of the canvas, in CSS pixels. */
export interface Viewport {
  width: number;
  height: number;
  pixelRatio: number;
}
