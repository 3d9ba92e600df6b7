import type { InputEvent, InputRequest } from '../../shared/input.js';
import { Buttons } from './buttons.js';
import { Pointer } from './pointer.js';

/** Every touch has a new id, so a paused world would gather them without end. */
const MAX_POINTERS = 64;

/** The user's input, latched at the start of each tick. What arrives in between is merged, never queued. */
export class Input {
  /** By `KeyboardEvent.code`, as in `keys.held('KeyW')`. */
  readonly keys = new Buttons<string>();
  /** The pointers that are over the canvas, or dragging from it. */
  pointers: readonly Pointer[] = [];
  private readonly incomingPointers = new Map<number, Pointer>();
  private pointersChanged = false;
  private readonly scroll = { x: 0, y: 0 };
  private readonly incomingScroll = { x: 0, y: 0 };
  private wheelClaimed = false;

  /** @internal */
  constructor(private readonly request: (request: InputRequest) => void) {}

  /** Pixels scrolled since the last tick. Once a game has read this, the wheel no longer scrolls the page. */
  get wheel(): { readonly x: number; readonly y: number } {
    if (!this.wheelClaimed) this.request({ type: 'claimWheel' });
    this.wheelClaimed = true;
    return this.scroll;
  }

  /** @internal */
  receive(event: InputEvent): void {
    switch (event.type) {
      case 'key':
        this.keys.set(event.code, event.down);
        break;
      case 'pointer':
        this.pointerFor(event).move(event.x, event.y, event.buttons);
        break;
      case 'pointerGone': {
        const pointer = this.incomingPointers.get(event.id);
        pointer?.releaseAll();
        if (pointer) pointer.gone = this.pointersChanged = true;
        break;
      }
      case 'wheel':
        this.incomingScroll.x += event.x;
        this.incomingScroll.y += event.y;
        break;
      case 'blur':
        this.keys.releaseAll();
        for (const pointer of this.incomingPointers.values()) pointer.releaseAll();
    }
  }

  /** @internal */
  latch(): void {
    this.keys.latch();
    this.scroll.x = this.incomingScroll.x;
    this.scroll.y = this.incomingScroll.y;
    this.incomingScroll.x = this.incomingScroll.y = 0;
    if (this.pointersChanged) {
      this.pointers = [...this.incomingPointers.values()];
      for (const { id, gone } of this.pointers) if (gone) this.incomingPointers.delete(id);
      this.pointersChanged = this.incomingPointers.size < this.pointers.length;
    }
    for (const pointer of this.pointers) pointer.latch();
  }

  private pointerFor({ id, kind, x, y }: Extract<InputEvent, { type: 'pointer' }>): Pointer {
    const known = this.incomingPointers.get(id);
    if (known) return known;
    if (this.incomingPointers.size >= MAX_POINTERS) {
      const oldest = [...this.incomingPointers.values()].find(({ gone }) => gone);
      if (oldest) this.incomingPointers.delete(oldest.id);
    }
    const pointer = new Pointer(id, kind, x, y);
    this.incomingPointers.set(id, pointer);
    this.pointersChanged = true;
    return pointer;
  }
}
