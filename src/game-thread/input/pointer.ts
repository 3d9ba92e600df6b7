import { checkChoice } from '../../shared/check.js';
import type { PointerInput } from '../../shared/input.js';
import { Buttons } from './buttons.js';

/** In the order of the DOM's `buttons` bits. A touch or a pen tip is `'left'`. */
const BUTTON_NAMES = ['left', 'right', 'middle', 'back', 'forward'] as const;

export type PointerButton = (typeof BUTTON_NAMES)[number];

/** A mouse, a finger or a pen. Positions are CSS pixels from the canvas's top left corner. */
export class Pointer extends Buttons<PointerButton> {
  /** How far it moved since the last tick. A locked pointer has these, though `x` and `y` stand still. */
  dx = 0;
  dy = 0;
  /** The part of `dx` and `dy` during which a button was down. */
  dragX = 0;
  dragY = 0;
  /** Set it to keep the present drag from the orbit controls. It is cleared once the buttons are up. */
  claimed = false;
  /** @internal Whether it has left. It is listed for one more tick, which sees its release. */
  gone = false;
  /** Who has the press that is under way. */
  private holder: 'game' | 'filter' | undefined;
  private readonly next = { x: 0, y: 0, dx: 0, dy: 0, dragX: 0, dragY: 0 };

  /** @internal */
  constructor(
    readonly id: number,
    /** `'mouse'`, `'touch'` or `'pen'`. */
    readonly kind: string,
    public x: number,
    public y: number,
  ) {
    super();
    this.next.x = x;
    this.next.y = y;
  }

  /** @internal The event as the game may see it, given whether the filter wants a press that begins with it. */
  mask(event: PointerInput, filtered: boolean): PointerInput {
    this.holder = event.buttons === 0 ? undefined : (this.holder ?? (filtered ? 'filter' : 'game'));
    return this.holder === 'filter' ? { ...event, buttons: 0 } : event;
  }

  /** @internal */
  override releaseAll(): void {
    super.releaseAll();
    this.holder = undefined;
  }

  /** @internal */
  move(event: PointerInput): void {
    const { next } = this;
    const { x, y, buttons, dx = x - next.x, dy = y - next.y } = event;
    next.x = x;
    next.y = y;
    next.dx += dx;
    next.dy += dy;
    if (this.incoming.held.size > 0) {
      next.dragX += dx;
      next.dragY += dy;
    }
    for (const [bit, name] of BUTTON_NAMES.entries()) this.set(name, (buttons & (1 << bit)) !== 0);
  }

  /** @internal */
  override latch(paused: boolean): void {
    const { next } = this;
    if (this.latched.held.size === 0) this.claimed = false;
    super.latch(paused);
    Object.assign(this, next);
    next.dx = next.dy = next.dragX = next.dragY = 0;
  }

  /** @internal */
  protected check(name: PointerButton): PointerButton {
    return checkChoice("a pointer's button", name, BUTTON_NAMES);
  }
}
