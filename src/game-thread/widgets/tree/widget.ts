import { TwinloopError } from '../../../shared/errors.js';
import type { Rectangle } from '../../../shared/widgets/draw-list.js';
import { checkOptions } from '../../values/schema.js';
import type { Chunk, ChunkedList } from '../layout/chunked-list.js';
import type { LayoutNode, Size } from '../layout/layout-node.js';
import type { LayoutStyle } from '../layout/layout-style.js';
import { isEqual, type PanelItem } from '../panel/draw-list.js';
import { DARK_THEME, type Theme } from '../theme/theme.js';
import { DUE } from './due.js';
import type { Semantics, WidgetKeyEvent, WidgetPointerEvent } from './events.js';
import { paintBackground } from './surfaces.js';
import type { WidgetKeys } from './widget-keys.js';
import type { WidgetKind, WidgetOptions } from './widget-options.js';
import type { WidgetTree } from './widget-tree.js';

const NO_CHILDREN: readonly Widget[] = Object.freeze([]);
/** Options that change often, and have no bearing on any layout style. */
const CONTENT = new Set(['text', 'label', 'value', 'checked', 'color', 'background', 'opacity']);

/** A node of a panel's tree. A change to it is laid out and drawn once, at the end of the tick. */
export abstract class Widget<Options extends WidgetOptions = WidgetOptions> {
  /** @internal */
  tree: WidgetTree | undefined;
  /** @internal */
  container: Widget | undefined;
  /** @internal The chunk that holds it, if its parent is a long list. */
  chunk: Chunk | undefined;
  /** @internal Its children in chunks, if it is a long list. */
  list: ChunkedList | undefined;
  /** @internal The inherited theme with its own changes, while it is in a tree. */
  theme: Readonly<Theme> = DARK_THEME;
  /** @internal Where layout put it, from the corner of its chunk, or else of its parent. */
  readonly frame: Rectangle = { x: 0, y: 0, width: 0, height: 0 };
  /** @internal The box round it and all inside it, from its own corner, as last laid out. */
  readonly extent = { left: 0, top: 0, right: 0, bottom: 0 };
  /** @internal Whether a visible control is inside it, as last laid out. */
  holdsControl = false;
  /** @internal How far it is moved from there, as by scrolling. */
  shiftX = 0;
  /** @internal */
  shiftY = 0;
  /** @internal A popup lies over all else, and outside every clip. */
  isPopup = false;
  /** @internal Whether a drag that it holds is safe from the scroll views round it. */
  keepsDrag = false;
  /** @internal */
  speaksForChildren = false;
  /** @internal Bits of `DUE`. */
  due = 0;
  /** @internal */
  layoutNode: LayoutNode | undefined;
  /** @internal */
  keys: WidgetKeys | undefined;
  protected readonly values: Options;
  protected members: readonly Widget[] = NO_CHILDREN;

  /** @internal */
  constructor(
    /** @internal */
    readonly kind: WidgetKind,
    options: Options,
  ) {
    this.values = checkOptions(`${kind.name}()`, kind.checks, options);
    kind.checkTogether?.(this.values as never);
    for (const name in this.values) if (this.values[name] === undefined) delete this.values[name];
  }

  /** The options that it was given, as they are now. */
  get options(): Readonly<Options> {
    return this.values;
  }

  get parent(): Widget | undefined {
    return this.container;
  }

  get children(): readonly Widget[] {
    return this.members;
  }

  /** Where it lies in its panel, in pixels. Reading it brings layout up to date. */
  get bounds(): Rectangle {
    this.tree?.layOut();
    const bounds = { x: 0, y: 0, width: this.frame.width, height: this.frame.height };
    for (let widget: Widget | undefined = this; widget; widget = widget.chunk ?? widget.container) {
      bounds.x += widget.frame.x + widget.shiftX;
      bounds.y += widget.frame.y + widget.shiftY;
    }
    return bounds;
  }

  /** Whether it and all round it are visible. */
  get shown(): boolean {
    return this.values.visible !== false && (this.container?.shown ?? true);
  }

  /** Whether neither it nor anything round it is disabled. */
  get enabled(): boolean {
    return !this.values.disabled && (this.container?.enabled ?? true);
  }

  get focused(): boolean {
    return this.tree?.focused === this;
  }

  /** Changes the named options. `undefined` restores a default, and setting what is already set costs nothing. */
  set(changes: Partial<Options>): this {
    const { kind, values } = this;
    const checked = checkOptions(`${kind.name}()`, kind.checks, changes);
    kind.checkTogether?.({ ...values, ...checked } as never);
    for (const name in checked) this.store(name, checked[name] as Options[typeof name]);
    return this;
  }

  /** Takes it out of its row, column, stack or panel, if it is in one. */
  removeFromParent(): this {
    this.container?.release(this);
    return this;
  }

  /** Gives it the keyboard, if it is a control in a panel, and scrolls it into view. */
  focus(): void {
    this.tree?.layOut();
    if (this.focusable) this.tree?.focus(this, { ring: true });
  }

  /** @internal What lies directly inside it for layout, drawing and hit tests. */
  get layoutChildren(): readonly Widget[] {
    return this.list ? [this.list.root] : this.members;
  }

  /** @internal Whether it is a row or a column. */
  get isList(): boolean {
    return false;
  }

  /** @internal */
  get isControl(): boolean {
    return false;
  }

  /** @internal Whether a press on it is a click, and no drag. */
  get isClicked(): boolean {
    return false;
  }

  /** @internal Whether it stops pointers. */
  get solid(): boolean {
    return this.values.background !== undefined;
  }

  /** @internal */
  get focusable(): boolean {
    return false;
  }

  /** @internal Whether a wheel over it is kept from the page. */
  get takesWheel(): boolean {
    return false;
  }

  /** @internal The button round it, which speaks for it to a screen reader. */
  get speaker(): Widget | undefined {
    return this.container?.speaksForChildren ? this.container : this.container?.speaker;
  }

  /** @internal A CSS cursor. */
  get cursor(): string | undefined {
    return undefined;
  }

  /** @internal Whether it cuts its children off at its edges. */
  get clips(): boolean {
    return false;
  }

  /** @internal Returns whether it takes the event. */
  handlePointer(_event: WidgetPointerEvent): boolean {
    return false;
  }

  /** @internal Whether it takes over a drag that a widget inside it holds. */
  steals(_move: WidgetPointerEvent, _down: WidgetPointerEvent): boolean {
    return false;
  }

  /** @internal Returns whether it takes the key. */
  handleKey(_event: WidgetKeyEvent): boolean {
    return false;
  }

  /** @internal */
  semantics(): Semantics | undefined {
    return undefined;
  }

  /** @internal Uses it as a screen reader would. */
  activate(_value?: number | string | boolean): void {}

  /** @internal The size of a leaf's content. */
  measure?(maxWidth: number): Size;

  /** @internal Called when it and its children have their frames. */
  afterLayout?(): void;

  /** @internal Keeps its open popup by it, wherever it has moved. */
  placePopup?(): void;

  /** @internal Scrolls a widget inside it into view. */
  reveal?(widget: Widget): void;

  /** @internal Called when it gains or loses the keyboard. */
  onFocusChange?(focused: boolean): void;

  /** @internal Called when it has come into a world, and perhaps again. */
  onConnect?(): void;

  /** @internal Called when it has left its world, alone or with its panel. */
  onDisconnect?(): void;

  /** @internal Forgets its press, for it has left its tree. */
  onDetach?(): void;

  /** @internal Whether a point, counted from its corner, is its own even where a child lies. */
  coversChildrenAt?(x: number, y: number): boolean;

  /** @internal Appends what lies over its children. */
  paintOver?(items: PanelItem[]): void;

  /** @internal Appends what lies under its children, counted from its own corner. */
  paint(items: PanelItem[]): void {
    const box = paintBackground(this);
    if (box) items.push(box);
  }

  /** @internal */
  layoutStyle(): LayoutStyle {
    const reading = this.values.theme?.direction;
    return { ...this.container?.styleOfChild?.(this), ...this.defaultStyle?.(), ...this.values, reading };
  }

  /** @internal */
  invalidate(due: number): void {
    this.tree?.schedule(this, due);
  }

  /** @internal Takes its children out of their chunks. */
  dissolveList(): void {
    if (!this.list) return;
    this.list.dissolve();
    this.list = undefined;
    this.invalidate(DUE.children | DUE.order);
  }

  protected release(_child: Widget): void {
    const remedy = 'Hide the child with `visible: false`, or put a row() round it.';
    throw new TwinloopError('INVALID_STATE', `a ${this.kind.name} keeps the children that it was made with. ${remedy}`);
  }

  protected defaultStyle?(): LayoutStyle;

  protected styleOfChild?(child: Widget): LayoutStyle;

  protected onOptionChange?(name: keyof Options): void;

  /** Sets one option to a value that is known to be right. Returns whether that changed it. */
  protected store<Name extends keyof Options & string>(name: Name, value: Options[Name]): boolean {
    if (isEqual(this.values[name], value)) return false;
    if (value === undefined) delete this.values[name];
    else this.values[name] = value;
    this.invalidate(DUE.measure | DUE.paint | (CONTENT.has(name) ? 0 : DUE.style));
    this.tree?.onOptionChange(this, name);
    this.onOptionChange?.(name);
    return true;
  }
}

/** Calls `visit` for a widget and all inside it, chunks too, in order. Returning false skips a widget's children. */
export function walk(widget: Widget, visit: (widget: Widget) => unknown): void {
  if (visit(widget) !== false) for (const child of widget.layoutChildren) walk(child, visit);
}
