import { checkBoolean, checkNumber, invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import type { Checks } from '../../values/schema.js';
import { FLOW_CHECKS, type FlowOptions, type LayoutStyle } from '../layout/layout-style.js';
import { DUE } from './due.js';
import { Widget } from './widget.js';
import { WIDGET_CHECKS, type WidgetKind, type WidgetOptions } from './widget-options.js';

/** `false`, null and undefined are left out, so that `done && text('Done')` can stand in a list. */
export type Child = Widget | false | null | undefined;

export interface ContainerOptions extends WidgetOptions, FlowOptions {
  /** Lays the children out from the right, or from the bottom. */
  reverse?: boolean;
  /** Cuts the children off at its edges. */
  clip?: boolean;
}

const CONTAINER_CHECKS: Checks<ContainerOptions> = {
  ...WIDGET_CHECKS,
  ...FLOW_CHECKS,
  reverse: checkBoolean,
  clip: checkBoolean,
};

const [ROW, COLUMN, STACK] = ['row', 'column', 'stack'].map((name) => ({ name, checks: CONTAINER_CHECKS }));
/** Yoga measures nested rows and columns over and over, and past this depth that can take seconds. */
const MAX_DEPTH = 28;

/** A widget that holds others: a row, a column or a stack. Later children are drawn over earlier ones. */
export class Container<Options extends ContainerOptions = ContainerOptions> extends Widget<Options> {
  protected override members: Widget[] = [];

  /** @internal */
  constructor(kind: WidgetKind, options: Options, children: readonly Child[]) {
    super(kind, options);
    this.splice(0, children);
  }

  add(...children: Child[]): this {
    return this.splice(this.members.length, children);
  }

  /** Puts children before the one at `index`. */
  insert(index: number, ...children: Child[]): this {
    return this.splice(checkNumber('index', index, { integer: true, min: 0, max: this.members.length }), children);
  }

  /** Takes out those that are its children. They keep their state, and may be added anywhere again. */
  remove(...children: Widget[]): this {
    return this.drop(children);
  }

  clear(): this {
    return this.drop(this.members);
  }

  /** @internal */
  override get isList(): boolean {
    return this.kind !== STACK;
  }

  /** @internal */
  override get clips(): boolean {
    return this.values.clip === true;
  }

  /** @internal */
  override layoutStyle(): LayoutStyle {
    const axis = this.isRow ? 'row' : 'column';
    return { ...super.layoutStyle(), flow: this.values.reverse ? `${axis}-reverse` : axis };
  }

  /** @internal */
  splice(index: number, children: readonly Child[]): this {
    const added = checkChildren(this, children);
    // A long list is mostly built by adding at its end, which must not copy it each time.
    if (index === this.members.length) for (const child of added) this.members.push(child);
    else this.members = this.members.slice(0, index).concat(added, this.members.slice(index));
    added.forEach((child, offset) => {
      child.container = this;
      this.list?.insert(child, this.members[index + offset - 1]);
      this.tree?.attach(child);
    });
    return this.afterChildrenChange();
  }

  protected override release(child: Widget): void {
    this.remove(child);
  }

  protected get isRow(): boolean {
    return this.kind === ROW;
  }

  protected override styleOfChild({ options }: Widget): LayoutStyle {
    // Text in a row must wrap to fit. In a column it would only be squashed.
    return { shrink: this.isRow && options.width === undefined ? 1 : 0 };
  }

  protected afterChildrenChange(): this {
    this.invalidate(DUE.children | DUE.order);
    return this;
  }

  private drop(children: readonly Widget[]): this {
    for (const child of children.toReversed()) {
      if (child?.container !== this) continue;
      this.tree?.detach(child);
      this.list?.remove(child);
      child.container = undefined;
    }
    // A new array, because the caller may be going through the old one. For one child, a plain copy is far quicker.
    const { members } = this;
    const index = children.length === 1 ? members.indexOf(children[0]) : -1;
    this.members = index < 0 ? members.filter((child) => child.container === this) : members.toSpliced(index, 1);
    return this.afterChildrenChange();
  }
}

class Stack extends Container {
  override splice(index: number, children: readonly Child[]): this {
    if (index === 0) this.members[0]?.invalidate(DUE.style);
    return super.splice(index, children);
  }

  protected override styleOfChild(child: Widget): LayoutStyle {
    const { width, height, left, right, top, bottom } = child.options;
    if (child === this.members[0]) return height === undefined ? { grow: 1, shrink: 1 } : {};
    return {
      position: 'absolute',
      ...((width ?? left ?? right) === undefined && { left: 0, right: 0 }),
      ...((height ?? top ?? bottom) === undefined && { top: 0, bottom: 0 }),
    };
  }

  protected override afterChildrenChange(): this {
    this.members[0]?.invalidate(DUE.style);
    return super.afterChildrenChange();
  }
}

/**
 * Lays its children out from left to right.
 *
 * @example
 * row({ gap: 8, align: 'center' }, [text('Volume'), slider({ grow: 1 })]);
 */
export function row(options: ContainerOptions = {}, children: readonly Child[] = []): Container {
  return new Container(ROW, options, children);
}

/** Lays its children out from top to bottom. */
export function column(options: ContainerOptions = {}, children: readonly Child[] = []): Container {
  return new Container(COLUMN, options, children);
}

/**
 * Lays its children over one another. The first gives it its size. Each of the others fills it, along any axis on
 * which that child has no size and no offset.
 *
 * @example
 * stack({}, [image(portrait), text('12', { right: 4, bottom: 4 })]);
 */
export function stack(options: ContainerOptions = {}, children: readonly Child[] = []): Container {
  return new Stack(STACK, options, children);
}

/** The widgets among `children`, if `parent` can take them all. */
export function checkChildren(parent: Widget, children: readonly Child[]): Widget[] {
  if (!Array.isArray(children)) throw invalid('children', 'an array of widgets', children);
  const ancestors: Widget[] = [];
  for (let widget: Widget | undefined = parent; widget; widget = widget.container) ancestors.push(widget);
  const added = new Set<Widget>();
  for (const child of children) {
    if (child === false || child === null || child === undefined) continue;
    if (!(child instanceof Widget)) throw invalid('a child', 'a widget, such as text("Hello")', child);
    if (ancestors.includes(child)) throw new TwinloopError('INVALID_STATE', 'a widget cannot be put inside itself.');
    if (child.container || child.tree || added.has(child)) {
      const remedy = 'Call its removeFromParent() first, or make a second widget.';
      throw new TwinloopError('INVALID_STATE', `this ${child.kind.name} would have two parents. ${remedy}`);
    }
    if (ancestors.length + depthOf(child) > MAX_DEPTH) {
      throw new TwinloopError('LIMIT_REACHED', `widgets nest at most ${MAX_DEPTH} deep. Make the tree flatter.`);
    }
    added.add(child);
  }
  return [...added];
}

function depthOf(widget: Widget): number {
  return 1 + widget.children.reduce((deepest, child) => Math.max(deepest, depthOf(child)), 0);
}
