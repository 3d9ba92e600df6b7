import { TwinloopError } from '../shared/errors.js';
import type { InputEvent, InputRequest } from '../shared/input.js';
import { pictureBox, toElementMove, toElementPoint } from './element-space.js';
import { pollGamepads } from './gamepad-poller.js';
import type { WidgetPage } from './widgets/widget-page.js';

/** Pixels in a unit of each `deltaMode`: pixel, line and page. */
const WHEEL_UNITS = [1, 16, 800];
const DRAG_EVENTS = ['pointermove', 'pointerup', 'pointercancel'] as const;

export interface ForwarderOptions {
  /** Whether the element is a host's, whose own handlers must meet its events as they would without us. */
  guest?: boolean;
  /** Whether a panel would take a pointer at `u` across and `v` down the element, both from 0 to 1. */
  panelAt?(u: number, v: number): boolean;
}

/** Forwards the user's input to the game worker. It runs only when there is some. */
export class InputForwarder {
  /** The page's part of the widgets. It is downloaded when the game first has a panel. */
  loading: Promise<WidgetPage> | undefined;
  /** Set while a host is given copies of events, which the game has had already. */
  replaying = false;
  private widgets: WidgetPage | undefined;
  /** Whether the game reads the wheel, which then no longer scrolls the page. */
  private wheelClaimed = false;
  private wantsLock = false;
  /** Whether the browser has yet to answer a request for the lock. */
  private lockAsked = false;
  private lastKeyDown: Event | undefined;
  private readonly sendGamepads: () => void;
  private readonly heldKeys = new Set<string>();
  /** Pointers that went down on the canvas. A drag that began elsewhere, on a slider say, only passes over it. */
  private readonly pressing = new Set<number>();

  constructor(
    readonly element: HTMLElement,
    readonly send: (event: InputEvent) => void,
    readonly signal: AbortSignal,
    readonly options: ForwarderOptions = {},
  ) {
    // In the capture phase, so as to come before a host's handlers whenever those were added.
    const first = { signal, capture: true };
    const unlessDragging = (handle: (event: PointerEvent) => void) => (event: PointerEvent) => {
      if (!this.pressing.has(event.pointerId)) handle.call(this, event);
    };
    element.addEventListener('pointerdown', (event) => this.onPress(event), first);
    element.addEventListener('pointermove', unlessDragging(this.onPointer), first);
    element.addEventListener('pointerleave', unlessDragging(this.onPointerGone), { signal });
    element.addEventListener('wheel', (event) => this.onWheel(event), { ...first, passive: false });
    if (!options.guest) element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    addEventListener('keydown', (event) => this.onKeyDown(event), { signal });
    addEventListener('keyup', (event) => this.onKeyUp(event), first);
    addEventListener('blur', () => this.onBlur(), { signal });
    document.addEventListener('visibilitychange', () => document.hidden && this.onBlur(), { signal });
    document.addEventListener('pointerlockchange', () => this.onLockChange(), { signal });
    document.addEventListener('pointerlockerror', () => (this.lockAsked = false), { signal });
    this.sendGamepads = pollGamepads(send, signal);
  }

  onRequest(request: InputRequest): void {
    const { type } = request;
    if (type === 'claimWheel') this.wheelClaimed = true;
    else if (type === 'sendGamepads') this.sendGamepads();
    else if (type !== 'widgets') this.wantLock(type === 'lockPointer');
    else {
      this.loading ??= this.loadWidgets();
      this.loading.then((widgets) => widgets.apply(request.update));
    }
  }

  pressKey(event: KeyboardEvent): void {
    if (event === this.lastKeyDown) return;
    this.lastKeyDown = event;
    const { code, key, shiftKey: shift } = event;
    this.send({ type: 'key', code, down: true, key, shift, repeat: this.heldKeys.has(code) });
    this.heldKeys.add(code);
  }

  /**
   * Sends the key whose handler is running, if that came before ours. A key on which the page pauses or resumes must
   * reach the game first, or the game would act on it too, and undo that.
   */
  flushKey(): void {
    const { event } = window;
    if (event?.type === 'keydown') this.onKeyDown(event as KeyboardEvent);
  }

  /** Where an event is on the element, from 0 to 1 across and down. A locked mouse aims through the middle. */
  locate({ clientX, clientY, pointerType }: PointerEvent): [number, number] {
    if (this.locked && pointerType === 'mouse') return [0.5, 0.5];
    const { left, top, width, height } = pictureBox(this.element);
    const [x, y] = toElementPoint(this.element, clientX, clientY);
    return [(x - left) / (width || 1), (y - top) / (height || 1)];
  }

  private async loadWidgets(): Promise<WidgetPage> {
    const { WidgetPage } = await import('./widgets/widget-page.js').catch((cause) => {
      throw new TwinloopError('ASSET_FETCH_FAILED', `the page's script for panels failed to load: ${cause}`, { cause });
    });
    this.widgets = new WidgetPage(this);
    return this.widgets;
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
    if (this.locked) return;
    this.lockAsked = true;
    this.element.requestPointerLock?.()?.catch(() => {});
  }

  private onLockChange(): void {
    const { locked } = this;
    // A request cannot be taken back, so a lock that the game has given up meanwhile is ended as it comes.
    if (locked && this.lockAsked && !this.wantsLock) document.exitPointerLock();
    else this.send({ type: 'pointerLock', locked });
    this.lockAsked &&= !locked;
  }

  private onPointer(event: PointerEvent): void {
    const { element, options } = this;
    const { pointerId: id, pointerType: kind, shiftKey: shift, timeStamp: time } = event;
    const [u, v] = this.locate(event);
    const { width, height } = pictureBox(element);
    const at = { x: u * width, y: v * height, blocked: options.panelAt?.(u, v) === false };
    const move = this.locked && kind === 'mouse' && toElementMove(element, event.movementX, event.movementY);
    const moved = move && { dx: move[0], dy: move[1] };
    const buttons = this.pressing.has(id) ? event.buttons : 0;
    this.send({ type: 'pointer', id, kind, buttons, shift, time, ...at, ...moved });
  }

  private onPress(event: PointerEvent): void {
    if (this.replaying) return;
    const { pointerId, pointerType, isTrusted } = event;
    this.pressing.add(pointerId);
    // A drag is followed from the window, since it may leave the canvas, or a host's controls may capture it.
    for (const type of DRAG_EVENTS) addEventListener(type, this.onDrag, { signal: this.signal, capture: true });
    // A scripted or locked pointer cannot be captured.
    if (isTrusted && !document.pointerLockElement && !this.options.guest) this.element.setPointerCapture(pointerId);
    if (this.wantsLock && pointerType === 'mouse' && !this.widgets?.mouseOnPanel) this.lock();
    this.onPointer(event);
  }

  private readonly onDrag = (event: PointerEvent): void => {
    const { pressing } = this;
    if (this.replaying || !pressing.has(event.pointerId)) return;
    const cancelled = event.type === 'pointercancel';
    if (!cancelled) this.onPointer(event);
    if (!cancelled && event.buttons !== 0) return;
    pressing.delete(event.pointerId);
    if (pressing.size === 0) for (const type of DRAG_EVENTS) removeEventListener(type, this.onDrag, true);
    if (cancelled || !event.composedPath().includes(this.element)) this.onPointerGone(event);
  };

  private onPointerGone({ pointerId }: PointerEvent): void {
    this.send({ type: 'pointerGone', id: pointerId });
  }

  private onWheel(event: WheelEvent): void {
    if (this.wheelClaimed) event.preventDefault();
    const unit = WHEEL_UNITS[event.deltaMode];
    this.send({ type: 'wheel', x: event.deltaX * unit, y: event.deltaY * unit });
  }

  private onKeyDown(event: KeyboardEvent): void {
    const [target] = event.composedPath();
    if (!isField(target) || this.widgets?.passesKeys(target)) this.pressKey(event);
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
