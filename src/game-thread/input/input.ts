import { invalid } from '../../shared/check.js';
import type { InputEvent, InputRequest, PointerInput } from '../../shared/input.js';
import type { Buttons } from './buttons.js';
import { Devices } from './devices.js';
import { Gamepad } from './gamepad.js';
import { Keys } from './keys.js';
import { Pointer } from './pointer.js';

/** @internal What sees each event as it arrives, before the game does. */
export interface InputFilter {
  /** Returns whether a press that begins with this event is kept from the game. */
  point(event: PointerInput, pointer: Pointer): boolean;
  /** Returns whether the event is kept from the game. */
  takes(event: Exclude<InputEvent, PointerInput>): boolean;
  /** Called for each pointer that is present as a tick begins. */
  latch(pointer: Pointer): void;
}

/** The user's input, latched at the start of each tick. What arrives in between is merged, never queued. */
export class Input {
  /** By `KeyboardEvent.code`, as in `keys.held('KeyW')`. */
  readonly keys: Buttons<string> = new Keys();
  /** @internal */
  filter: InputFilter | undefined;
  /** @internal Called with each event that the filter leaves to the game, as it arrives. */
  readonly followers = new Set<(event: InputEvent) => void>();
  private readonly pointerDevices = new Devices<Pointer>();
  private readonly gamepadDevices = new Devices<Gamepad>();
  private locked = false;
  private stale = false;
  private readonly scroll = { x: 0, y: 0 };
  private readonly incomingScroll = { x: 0, y: 0 };
  private readonly asked = new Set<InputRequest['type']>();

  /** @internal */
  constructor(
    /** @internal */
    readonly request: (request: InputRequest) => void,
  ) {}

  /** The pointers that are over the canvas, or dragging from it, oldest first. */
  get pointers(): readonly Pointer[] {
    return this.pointerDevices.latched;
  }

  /** The mouse or the first finger: the oldest whose left button is down or just released, or else the oldest. */
  get pointer(): Pointer | undefined {
    return this.pointers.find(isActive) ?? this.pointers[0];
  }

  /** The connected gamepads. A browser reveals one when a button on it is first pressed. */
  get gamepads(): readonly Gamepad[] {
    this.requestOnce('sendGamepads');
    return this.gamepadDevices.latched;
  }

  /** Pixels scrolled since the last tick. Once a game has read this, the wheel no longer scrolls the page. */
  get wheel(): { readonly x: number; readonly y: number } {
    this.requestOnce('claimWheel');
    return this.scroll;
  }

  /** It follows the browser at once, with no tick between, because panels go by it while the world is paused. */
  get pointerLocked(): boolean {
    return this.locked;
  }

  /** Hides the mouse and frees it from the screen's edges: now if the browser allows, and at each click on the canvas. */
  lockPointer(): void {
    this.request({ type: 'lockPointer' });
  }

  unlockPointer(): void {
    this.request({ type: 'unlockPointer' });
  }

  /** @internal */
  receive(event: InputEvent): void {
    this.dropStale();
    if (event.type === 'pointer') {
      const pointer = this.pointerOf(event);
      this.accept(pointer.mask(event, this.filter?.point(event, pointer) ?? false));
    } else if (!this.filter?.takes(event)) this.accept(event);
  }

  /** @internal Has the presses, moves and scrolling so far dropped. Not at once, since game code may be reading input. */
  markStale(): void {
    this.stale = true;
  }

  /** @internal `paused` is for any reader but a tick. */
  latch(paused = false): void {
    this.dropStale();
    this.keys.latch(paused);
    this.pointerDevices.latch(paused);
    for (const pointer of this.pointers) if (!pointer.gone) this.filter?.latch(pointer);
    this.gamepadDevices.latch(paused);
    this.scroll.x = this.incomingScroll.x;
    this.scroll.y = this.incomingScroll.y;
    this.incomingScroll.x = this.incomingScroll.y = 0;
  }

  private dropStale(): void {
    if (!this.stale) return;
    this.stale = false;
    this.latch(true);
  }

  private accept(event: InputEvent): void {
    switch (event.type) {
      case 'key':
        if (!event.repeat) this.keys.set(event.code, event.down);
        break;
      case 'pointer':
        this.pointerOf(event).move(event);
        break;
      case 'pointerGone':
        this.pointerDevices.leave(event.id);
        break;
      case 'pointerLock':
        this.locked = event.locked;
        break;
      case 'wheel':
        this.incomingScroll.x += event.x;
        this.incomingScroll.y += event.y;
        break;
      case 'gamepad':
        this.gamepadDevices.get(event.index, () => new Gamepad(event.index)).update(event);
        break;
      case 'gamepadGone':
        this.gamepadDevices.leave(event.index);
        break;
      case 'blur':
        for (const source of [this.keys, this.pointerDevices, this.gamepadDevices]) source.releaseAll();
        break;
      default:
        throw invalid('the type of an input event', 'one that InputEvent lists', (event as InputEvent).type);
    }
    for (const follower of this.followers) follower(event);
  }

  private pointerOf({ id, kind, x, y }: PointerInput): Pointer {
    return this.pointerDevices.get(id, () => new Pointer(id, kind, x, y));
  }

  private requestOnce(type: 'claimWheel' | 'sendGamepads'): void {
    if (this.asked.has(type)) return;
    this.asked.add(type);
    this.request({ type });
  }
}

function isActive(pointer: Pointer): boolean {
  return pointer.held('left') || pointer.released('left');
}
