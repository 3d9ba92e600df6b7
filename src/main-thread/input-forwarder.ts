import type { InputEvent, InputRequest } from '../shared/input.js';
import { pollGamepads } from './gamepad-poller.js';

/** Pixels in a unit of each `deltaMode`: pixel, line and page. */
const WHEEL_UNITS = [1, 16, 800];

/** Forwards the user's input to the game worker. It runs only when there is some. */
export class InputForwarder {
  /** Whether the game reads the wheel, which then no longer scrolls the page. */
  private wheelClaimed = false;
  private wantsLock = false;
  private readonly sendGamepads: () => void;
  private readonly heldKeys = new Set<string>();
  /** Pointers that went down on the canvas. A drag that began elsewhere, on a slider say, only passes over it. */
  private readonly pressing = new Set<number>();

  constructor(
    private readonly element: HTMLElement,
    private readonly send: (event: InputEvent) => void,
    signal: AbortSignal,
  ) {
    for (const type of ['pointerdown', 'pointermove', 'pointerup'] as const) {
      element.addEventListener(type, (event) => this.onPointer(event), { signal });
    }
    for (const type of ['pointerleave', 'pointercancel'] as const) {
      element.addEventListener(type, (event) => this.onPointerGone(event), { signal });
    }
    element.addEventListener('wheel', (event) => this.onWheel(event), { signal, passive: false });
    element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    addEventListener('keydown', (event) => this.onKeyDown(event), { signal });
    addEventListener('keyup', (event) => this.onKeyUp(event), { signal, capture: true });
    addEventListener('blur', () => this.onBlur(), { signal });
    document.addEventListener('visibilitychange', () => document.hidden && this.onBlur(), { signal });
    document.addEventListener('pointerlockchange', () => send({ type: 'pointerLock', locked: this.locked }), {
      signal,
    });
    this.sendGamepads = pollGamepads(send, signal);
  }

  onRequest({ type }: InputRequest): void {
    if (type === 'claimWheel') this.wheelClaimed = true;
    else if (type === 'sendGamepads') this.sendGamepads();
    else this.wantLock(type === 'lockPointer');
  }

  private wantLock(wanted: boolean): void {
    this.wantsLock = wanted;
    if (wanted) this.lock();
    else if (this.locked) document.exitPointerLock();
  }

  private get locked(): boolean {
    return (this.element.getRootNode() as Document).pointerLockElement === this.element;
  }

  /** A browser refuses without a recent gesture, and for a moment after Escape. The next click asks again. */
  private lock(): void {
    if (!this.locked) this.element.requestPointerLock?.()?.catch(() => {});
  }

  private onPointer(event: PointerEvent): void {
    const { element, pressing } = this;
    const { type, pointerId: id, pointerType: kind, clientX, clientY } = event;
    if (type === 'pointerdown') this.onPress(event);
    const buttons = pressing.has(id) ? event.buttons : 0;
    if (buttons === 0) pressing.delete(id);
    const { left, top, width, height } = element.getBoundingClientRect();
    const x = ((clientX - left) * element.clientWidth) / (width || 1);
    const y = ((clientY - top) * element.clientHeight) / (height || 1);
    const pointer = { type: 'pointer', id, kind, x, y, buttons } as const;
    // A locked mouse aims through the middle.
    const middle = {
      x: element.clientWidth / 2,
      y: element.clientHeight / 2,
      dx: event.movementX,
      dy: event.movementY,
    };
    this.send(this.locked && kind === 'mouse' ? { ...pointer, ...middle } : pointer);
  }

  private onPress({ pointerId, pointerType, isTrusted }: PointerEvent): void {
    this.pressing.add(pointerId);
    // A drag goes on outside the canvas. A scripted or locked pointer cannot be captured.
    if (isTrusted && !document.pointerLockElement) this.element.setPointerCapture(pointerId);
    if (this.wantsLock && pointerType === 'mouse') this.lock();
  }

  private onPointerGone({ pointerId }: PointerEvent): void {
    this.pressing.delete(pointerId);
    this.send({ type: 'pointerGone', id: pointerId });
  }

  private onWheel(event: WheelEvent): void {
    if (this.wheelClaimed) event.preventDefault();
    const unit = WHEEL_UNITS[event.deltaMode];
    this.send({ type: 'wheel', x: event.deltaX * unit, y: event.deltaY * unit });
  }

  private onKeyDown(event: KeyboardEvent): void {
    if (this.heldKeys.has(event.code) || isField(event.composedPath()[0])) return;
    this.heldKeys.add(event.code);
    this.send({ type: 'key', code: event.code, down: true });
  }

  private onKeyUp({ code, key }: KeyboardEvent): void {
    // macOS sends no keyup for a key that was let go while Command was down.
    for (const released of key === 'Meta' ? [...this.heldKeys] : [code]) {
      if (this.heldKeys.delete(released)) this.send({ type: 'key', code: released, down: false });
    }
  }

  private onBlur(): void {
    this.heldKeys.clear();
    this.send({ type: 'blur' });
  }
}

function isField(target: EventTarget): boolean {
  return target instanceof HTMLElement && (target.isContentEditable || target.matches('input, textarea, select'));
}
