import type { PageUpdate } from '../../shared/widget-page.js';
import type { InputForwarder } from '../input-forwarder.js';
import { guardHost } from './host-guard.js';
import { Mirror } from './mirror.js';

/** What panels need of the page: the cursor, the wheel, and real elements for focus, text and screen readers. */
export class WidgetPage {
  /** As the game last said. A mouse hovers before it presses or scrolls, so this is seldom behind. */
  mouseOnPanel = false;
  private mouseOnScroller = false;
  private tap = 0;
  private hostCursor = '';
  private readonly mirror: Mirror;
  private readonly giveBack: ReturnType<typeof guardHost> | undefined;

  constructor(private readonly input: InputForwarder) {
    const { element, signal, options } = input;
    const first = { signal, capture: true, passive: false };
    this.mirror = new Mirror(input);
    element.addEventListener('wheel', (event) => this.onWheel(event), first);
    element.addEventListener('touchend', () => this.tap && this.mirror.focus(this.tap), first);
    // A press would take the focus from the mirror. The game knows what was pressed, and moves the focus itself.
    element.addEventListener('mousedown', (event) => this.mirror.hasFocus && event.preventDefault(), first);
    signal.addEventListener('abort', () => this.showCursor(''));
    if (options.guest) this.giveBack = guardHost(input, (event) => this.isOnPanel(event));
  }

  apply(update: PageUpdate): void {
    if (this.input.signal.aborted) return;
    if (update.cursor !== undefined) this.showCursor(update.cursor);
    this.mouseOnScroller = update.wheel ?? this.mouseOnScroller;
    this.tap = update.tap ?? this.tap;
    if (update.declined) this.giveBack?.(...update.declined);
    this.mirror.apply(update);
  }

  /** Whether `target` only looks like one of the page's fields: it stands for a control that takes no text. */
  passesKeys(target: EventTarget): boolean {
    return this.mirror.passesKeys(target);
  }

  private isOnPanel(event: PointerEvent): boolean {
    const { input } = this;
    return input.options.panelAt?.(...input.locate(event)) ?? (event.pointerType === 'mouse' && this.mouseOnPanel);
  }

  private onWheel(event: WheelEvent): void {
    if (!this.mouseOnScroller) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  private showCursor(cursor: string): void {
    const { style } = this.input.element;
    if (!this.mouseOnPanel) this.hostCursor = style.cursor;
    this.mouseOnPanel = cursor !== '';
    style.cursor = cursor || this.hostCursor;
  }
}
