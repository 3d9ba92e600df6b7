import { checkSupport } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { ROOT_KEY } from '../../../shared/widgets/draw-list.js';
import type { ComponentLink } from '../../core/component-link.js';
import { TreeLayout } from '../layout/tree-layout.js';
import { isYogaLoaded, loadYoga } from '../layout/yoga.js';
import type { DrawList } from '../panel/draw-list.js';
import { fontListenersOf } from '../text/font.js';
import { DARK_THEME } from '../theme/theme.js';
import { checkChildren, stack } from './container.js';
import { DUE } from './due.js';
import type { TreeObserver } from './events.js';
import { findSolid } from './hit-test.js';
import { contains } from './surfaces.js';
import { type Widget, walk } from './widget.js';
import { WidgetKeys } from './widget-keys.js';

/** The widgets of one panel. It keeps lists of those that changed, and visits no others. */
export class WidgetTree {
  /** A stack that is as large as the panel, and holds its content. */
  readonly root = stack();
  readonly layout = new TreeLayout(this.root);
  readonly popups = new Set<Widget>();
  /** Called when a widget or the panel may have been shown or hidden. */
  readonly visibilityListeners = new Set<() => void>();
  observer: TreeObserver | undefined;
  focused: Widget | undefined;
  /** Whether the focus came by keyboard, and so must be shown. */
  focusRing = false;
  link: ComponentLink | undefined;
  private readonly toLayOut = new Set<Widget>();
  private readonly toPaint = new Set<Widget>();
  /** Keys of widgets that have left. They stay in the list until their groups stop naming them. */
  private readonly staleKeys: number[] = [];

  /** `isDrawn` says whether anything could show the panel. */
  constructor(
    readonly drawList: DrawList,
    readonly isDrawn = () => true,
  ) {
    this.attach(this.root);
  }

  get content(): Widget | undefined {
    return this.root.children[0];
  }

  set content(content: Widget | undefined) {
    if (content === this.content) return;
    checkChildren(this.root, [content]);
    this.root.clear().add(content);
  }

  /** In whole pixels, as last laid out. */
  get width(): number {
    return this.root.frame.width;
  }

  get height(): number {
    return this.root.frame.height;
  }

  /** Along an axis that is undefined, the tree takes the size that its content desires. */
  resize(width: number | undefined, height: number | undefined): void {
    this.root.set({ width, height });
  }

  /** Call when the panel enters a world. `link` is marked as changed whenever there is something to paint. */
  connect(link: ComponentLink): void {
    checkSupport('Intl.Segmenter, which widgets need', Intl.Segmenter);
    this.link = link;
    fontListenersOf(link.world).add(this.remeasure);
    this.remeasure();
    walk(this.root, (widget) => widget.onConnect?.());
    if (isYogaLoaded()) return;
    const explain = (cause: unknown) => `the layout engine for widgets did not load (${cause}). Check the connection.`;
    link.holdFences(
      loadYoga().then(
        () => link.markChanged(),
        (cause) => link.report(new TwinloopError('ASSET_FETCH_FAILED', explain(cause))),
      ),
    );
  }

  disconnect(): void {
    this.focus(undefined);
    if (this.link) fontListenersOf(this.link.world).delete(this.remeasure);
    this.link = undefined;
    walk(this.root, (widget) => widget.onDisconnect?.());
    this.layout.remove(this.root);
  }

  /** Brings layout up to date. Returns false if it cannot yet, because the engine is on its way. */
  layOut(): boolean {
    if (!isYogaLoaded()) return false;
    if (this.toLayOut.size === 0 && this.root.layoutNode) return true;
    this.layout.update(this.toLayOut);
    return true;
  }

  /** Lays out, and writes the widgets that changed into the draw list. */
  paint(): void {
    const { drawList, toPaint, root } = this;
    if (!this.layOut() || toPaint.size === 0) return;
    for (const popup of this.popups) popup.parent?.placePopup?.();
    this.layOut();
    if (!root.keys) {
      drawList.set(ROOT_KEY, { kind: 'group', x: 0, y: 0, children: [WidgetKeys.of(root, drawList).group] });
    }
    while (this.staleKeys.length > 0) drawList.delete(this.staleKeys.pop() as number);
    for (const widget of [...toPaint]) {
      if (!toPaint.delete(widget)) continue;
      const { due } = widget;
      widget.due &= ~DUE.drawing;
      WidgetKeys.of(widget, drawList).write(widget, due);
    }
    // A draw callback changed a widget, and a mark that is made during publication would be lost.
    if (toPaint.size > 0 && this.link) markAtNextTick(this.link);
  }

  /** The topmost solid widget at a pixel. Where there is none it is the root, and outside the tree undefined. */
  hitTest(x: number, y: number): Widget | undefined {
    if (!this.layOut() || !contains(this.root.frame, x, y)) return undefined;
    for (const popup of this.popups) {
      const origin = (popup.parent as Widget).bounds;
      const found = findSolid(popup, x - origin.x, y - origin.y);
      if (found) return found;
    }
    return findSolid(this.root, x, y) ?? this.root;
  }

  focus(widget: Widget | undefined, { ring = false } = {}): void {
    const before = this.focused;
    this.focused = widget;
    this.focusRing = ring;
    before?.invalidate(DUE.paint);
    widget?.invalidate(DUE.paint);
    if (widget !== before) {
      before?.onFocusChange?.(false);
      widget?.onFocusChange?.(true);
      this.observer?.focusChanged?.();
    }
    // What a pointer has pressed must stay under it. This comes last, because it calls game code.
    if (widget && ring) for (let outer = widget.parent; outer; outer = outer.parent) outer.reveal?.(widget);
  }

  schedule(widget: Widget, due: number): void {
    widget.due |= due;
    if (due & DUE.layout) this.toLayOut.add(widget);
    if (due & DUE.drawing) this.toPaint.add(widget);
    this.link?.markChanged();
  }

  onOptionChange(widget: Widget, name: string): void {
    if (name === 'theme') {
      this.inherit(widget);
      walk(widget, (inner) => this.observer?.semanticsChanged?.(inner));
    }
    if (name === 'visible') {
      widget.chunk?.followVisibility();
      for (const listener of this.visibilityListeners) listener();
      this.observer?.structureChanged?.(widget);
    }
    if (name === 'disabled') {
      walk(widget, (inner) => {
        inner.invalidate(DUE.paint);
        this.observer?.semanticsChanged?.(inner);
      });
    }
    if (this.focused && (name === 'visible' || name === 'disabled') && !this.focused.focusable) this.focus(undefined);
    this.observer?.semanticsChanged?.(widget.speaker ?? widget);
  }

  attach(widget: Widget): void {
    this.inherit(widget);
    this.observer?.structureChanged?.(widget);
  }

  detach(widget: Widget): void {
    for (let outer = this.focused; outer; outer = outer.parent) if (outer === widget) this.focus(undefined);
    // Outside a tree, nothing would tell chunks of changes to their members.
    walk(widget, (inner) => inner.dissolveList());
    this.layout.remove(widget);
    walk(widget, (inner) => {
      if (inner.keys) for (const key of inner.keys.all) this.staleKeys.push(key);
      inner.tree = inner.keys = undefined;
      inner.due = 0;
      this.toLayOut.delete(inner);
      this.toPaint.delete(inner);
      this.popups.delete(inner);
      inner.onDetach?.();
      inner.onDisconnect?.();
    });
    this.observer?.structureChanged?.(widget);
  }

  private inherit(top: Widget): void {
    walk(top, (widget) => {
      const inherited = widget.parent?.theme ?? DARK_THEME;
      widget.tree = this;
      widget.theme = widget.options.theme ? { ...inherited, ...widget.options.theme } : inherited;
      if (widget.isPopup) this.popups.add(widget);
      this.schedule(widget, DUE.all);
      if (this.link) widget.onConnect?.();
    });
  }

  private readonly remeasure = (): void => walk(this.root, (widget) => widget.invalidate(DUE.measure | DUE.paint));
}

function markAtNextTick(link: ComponentLink): void {
  const stop = link.on('tick', () => {
    stop();
    link.markChanged();
  });
}
