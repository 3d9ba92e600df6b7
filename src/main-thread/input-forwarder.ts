import type { InputEvent, InputRequest } from '../shared/input.js';

/** Pixels in a unit of each `deltaMode`: pixel, line and page. */
const WHEEL_UNITS = [1, 16, 800];

/** Forwards the user's input to the game worker. It runs only when there is some. */
export class InputForwarder {
  /** Whether the game reads the wheel, which then no longer scrolls the page. */
  private wheelClaimed = false;
  private readonly heldKeys = new Set<string>();

  constructor(
    private readonly element: HTMLElement,
    private readonly send: (event: InputEvent) => void,
    signal: AbortSignal,
  ) {
    for (const type of ['pointerdown', 'pointermove', 'pointerup'] as const) {
      element.addEventListener(type, (event) => this.onPointer(event), { signal });
    }
    for (const type of ['pointerleave', 'pointercancel'] as const) {
      element.addEventListener(type, ({ pointerId }) => send({ type: 'pointerGone', id: pointerId }), { signal });
    }
    element.addEventListener('wheel', (event) => this.onWheel(event), { signal, passive: false });
    element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    addEventListener('keydown', (event) => this.onKeyDown(event), { signal });
    addEventListener('keyup', (event) => this.onKeyUp(event), { signal, capture: true });
    addEventListener('blur', () => this.onBlur(), { signal });
    document.addEventListener('visibilitychange', () => document.hidden && this.onBlur(), { signal });
  }

  onRequest({ type }: InputRequest): void {
    if (type === 'claimWheel') this.wheelClaimed = true;
  }

  private onPointer({ type, pointerId, pointerType, clientX, clientY, buttons, isTrusted }: PointerEvent): void {
    const { element } = this;
    // A drag goes on outside the canvas. A scripted event has no pointer to capture.
    if (type === 'pointerdown' && isTrusted) element.setPointerCapture(pointerId);
    const { left, top, width, height } = element.getBoundingClientRect();
    const x = ((clientX - left) * element.clientWidth) / (width || 1);
    const y = ((clientY - top) * element.clientHeight) / (height || 1);
    this.send({ type: 'pointer', id: pointerId, kind: pointerType, x, y, buttons });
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
