/** What the page tells the game worker about its user. Positions are CSS pixels from the canvas's top left corner. */
export type InputEvent =
  | { type: 'key'; code: string; down: boolean }
  /** `buttons` is the DOM's bit mask of held buttons. A locked pointer stands still, and moves by `dx` and `dy`. */
  | { type: 'pointer'; id: number; kind: string; x: number; y: number; buttons: number; dx?: number; dy?: number }
  | { type: 'pointerGone'; id: number }
  | { type: 'pointerLock'; locked: boolean }
  | { type: 'wheel'; x: number; y: number }
  /** `buttons` holds how far each is pressed, from 0 to 1. */
  | { type: 'gamepad'; index: number; id: string; buttons: readonly number[]; axes: readonly number[] }
  | { type: 'gamepadGone'; index: number }
  | { type: 'blur' };

/** What the game asks of the page. A claimed wheel no longer scrolls it. */
export type InputRequest = { type: 'claimWheel' | 'sendGamepads' | 'lockPointer' | 'unlockPointer' };

/** The size of the canvas, in CSS pixels. */
export interface Viewport {
  width: number;
  height: number;
  pixelRatio: number;
}
