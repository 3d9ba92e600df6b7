/** What the page tells the game worker about its user. Positions are CSS pixels from the canvas's top left corner. */
export type InputEvent =
  | { type: 'key'; code: string; down: boolean }
  /** `buttons` is the DOM's bit mask of held buttons. */
  | { type: 'pointer'; id: number; kind: string; x: number; y: number; buttons: number }
  | { type: 'pointerGone'; id: number }
  | { type: 'wheel'; x: number; y: number }
  | { type: 'blur' };

/** What the game asks of the page. A claimed wheel no longer scrolls it. */
export type InputRequest = { type: 'claimWheel' };

/** The size of the canvas, in CSS pixels. */
export interface Viewport {
  width: number;
  height: number;
  pixelRatio: number;
}
