import type { CanvasBox, PageUpdate } from '../../shared/widget-page.js';
import type { InputForwarder } from '../input-forwarder.js';
import { MirrorElement } from './mirror-element.js';
import { MirrorPanel, removeElement } from './mirror-panel.js';

// Unseen, but neither `display: none` nor `visibility: hidden`, which would hide it from focus and screen readers too.
const LAYER_STYLE = { position: 'absolute', left: '0', top: '0', opacity: '0', pointerEvents: 'none' };
const TEXT_KEYS = ['Enter', 'Escape'];
const CONTROL_KEYS = /^(Enter|Escape| |Arrow.*|Home|End|Page.*)$/;

/** Real elements that stand for the widgets. The browser's own focus, tab order and text editing work on them. */
export class Mirror {
  private readonly layer = document.createElement('div');
  private readonly panels = new Map<number, MirrorPanel>();
  private readonly byId = new Map<number, MirrorElement>();
  private readonly byNode = new WeakMap<EventTarget, MirrorElement>();
  private placed: MirrorElement | undefined;
  /** A focus that the game moved is not told back to it. The end of a composition that this causes is news. */
  private applying = false;
  /** The last change of focus that was sent to the game. */
  private reported = { id: 0, serial: 0 };

  constructor(private readonly input: InputForwarder) {
    const { layer } = this;
    const { signal, send } = input;
    Object.assign(layer.style, LAYER_STYLE);
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      handle: (element: MirrorElement, event: HTMLElementEventMap[Type]) => void,
    ) => {
      layer.addEventListener(type, (event) => {
        const element = this.byNode.get(event.target as EventTarget);
        if (element) handle(element, event);
      });
    };
    const reportFocus = (action: 'focus' | 'blur', { id }: MirrorElement) => {
      if (this.applying) return;
      this.reported = { id, serial: this.reported.serial + 1 };
      send({ type: 'mirror', action, ...this.reported });
    };
    on('focusin', (element) => reportFocus('focus', element));
    on('focusout', (element) => reportFocus('blur', element));
    on('keydown', (element, event) => this.onKeyDown(element, event));
    on('click', (element) => element.role === 'button' && element.report());
    on('input', (element) => element.report());
    for (const type of ['compositionstart', 'compositionupdate', 'compositionend'] as const) {
      on(type, (element, event) => element.compose(event));
    }
    document.addEventListener('selectionchange', () => this.active?.reportEdit(), { signal });
    signal.addEventListener('abort', () => layer.remove());
  }

  get hasFocus(): boolean {
    return this.active !== undefined && document.hasFocus();
  }

  passesKeys(target: EventTarget): boolean {
    const element = this.byNode.get(target);
    return element !== undefined && element.role !== 'textbox';
  }

  focus(id: number): void {
    if (id === 0) this.active?.node.blur();
    else this.byId.get(id)?.node.focus({ preventScroll: true });
  }

  apply(update: PageUpdate): void {
    const { widgets = [], place, focus } = update;
    this.applying = true;
    for (const widget of widgets) {
      const element = this.byId.get(widget.id) ?? new MirrorElement(widget.id, widget.role, this.input.send);
      this.byId.set(widget.id, element);
      this.byNode.set(element.node, element);
      element.update(widget);
    }
    this.arrange(update);
    if (update.panels || place) this.anchor();
    if (place) this.place(...place);
    // If the user has moved the focus since, the game will follow. It may never hear of an element that is gone.
    const { id, serial } = this.reported;
    if (focus && (focus[1] === serial || !this.byId.has(id))) this.focus(focus[0]);
    this.applying = false;
  }

  private get active(): MirrorElement | undefined {
    const { activeElement } = this.layer.getRootNode() as Document;
    return activeElement ? this.byNode.get(activeElement) : undefined;
  }

  private onKeyDown(element: MirrorElement, event: KeyboardEvent): void {
    const { role } = element;
    // So that each key's change is reported by itself, and before this key.
    element.reportEdit();
    // Safari ends a composition before the keydown of its Enter, which it marks with code 229.
    if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    // A <select> would jump to an option at each letter that steers the game.
    if (role === 'combobox' && key.length === 1) event.preventDefault();
    if (role === 'textbox' ? !TEXT_KEYS.includes(key) : !CONTROL_KEYS.test(key)) return;
    // The widget acts on the key, so neither its element nor the page may.
    event.preventDefault();
    event.stopPropagation();
    element.removeMaxLength();
    this.input.pressKey(event);
  }

  /** Puts the layer at the canvas's corner. A host's canvas cannot hold it, so there it follows as a sibling. */
  private anchor(): void {
    const { layer } = this;
    const { element, options } = this.input;
    if (this.panels.size === 0) layer.remove();
    else if (!layer.isConnected) element.insertAdjacentElement(options.guest ? 'afterend' : 'beforeend', layer);
    if (!options.guest) return;
    const { transform, transformOrigin, translate, rotate, scale } = getComputedStyle(element);
    const { offsetLeft, offsetTop, offsetWidth, offsetHeight } = element;
    const [left, top, width, height] = [offsetLeft, offsetTop, offsetWidth, offsetHeight].map((side) => `${side}px`);
    Object.assign(layer.style, { left, top, width, height, transform, transformOrigin, translate, rotate, scale });
  }

  private arrange({ panels = [], removed = [], placed = [] }: PageUpdate): void {
    const { active, byId } = this;
    for (const id of removed) {
      removeElement((byId.get(id) as MirrorElement).node);
      byId.delete(id);
    }
    for (const [id, isPresent] of panels) {
      if (!isPresent) continue;
      const panel = new MirrorPanel();
      this.panels.set(id, panel);
      this.layer.append(panel.node);
    }
    for (const [id, panel, after] of placed) {
      this.panels.get(panel)?.insert((byId.get(id) as MirrorElement).node, byId.get(after)?.node);
    }
    for (const [id, isPresent] of panels) {
      if (isPresent) continue;
      this.panels.get(id)?.node.remove();
      this.panels.delete(id);
    }
    // Moving the focused element has blurred it.
    if (active && active !== this.active) this.focus(active.id);
  }

  private place(id: number, box?: CanvasBox): void {
    this.placed?.place();
    this.placed = this.byId.get(id);
    this.placed?.place(box);
  }
}
