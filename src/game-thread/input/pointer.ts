import { Buttons } from './buttons.js';

/** In the order of the DOM's `buttons` bits. A touch or a pen tip is `'left'`. */
const BUTTON_NAMES = ['left', 'right', 'middle', 'back', 'forward'] as const;

export type PointerButton = (typeof BUTTON_NAMES)[number];

/** A mouse, a finger or a pen. Positions are CSS pixels from the canvas's top left corner. */
export class Pointer extends Buttons<PointerButton> {
  /** How far it moved since the last tick. */
  dx = 0;
  dy = 0;
  /** @internal Whether it has left. It is listed for one more tick, which sees its release. */
  gone = false;
  private nextX: number;
  private nextY: number;

  /** @internal */
  constructor(
    readonly id: number,
    /** `'mouse'`, `'touch'` or `'pen'`. */
    readonly kind: string,
    public x: number,
    public y: number,
  ) {
    super();
    this.nextX = x;
    this.nextY = y;
  }

  /** @internal */
  move(x: number, y: number, buttons: number): void {
    this.nextX = x;
    this.nextY = y;
    this.gone = false;
    for (const [bit, name] of BUTTON_NAMES.entries()) this.set(name, (buttons & (1 << bit)) !== 0);
  }

  /** @internal */
  override latch(): void {
    super.latch();
    this.dx = this.nextX - this.x;
    this.dy = this.nextY - this.y;
    this.x = this.nextX;
    this.y = this.nextY;
  }
}
