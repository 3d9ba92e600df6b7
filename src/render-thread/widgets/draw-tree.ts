import { type DrawItem, type DrawListChange, type GroupItem, ROOT_KEY } from '../../shared/widgets/draw-list.js';
import {
  addRegion,
  areEqual,
  type Bounds,
  boundsAt,
  EVERYWHERE,
  intersect,
  NOWHERE,
  overlap,
  shift,
  unite,
} from './bounds.js';

export type LeafItem = Exclude<DrawItem, GroupItem>;

export interface RoundedClip {
  readonly bounds: Bounds;
  readonly radius: number;
  readonly outer: RoundedClip | undefined;
}

/** What a group's ancestors and the group itself do to its children, in panel pixels. */
export interface Setting {
  x: number;
  y: number;
  clip: Bounds;
  /** The innermost clip with round corners. */
  rounded: RoundedClip | undefined;
  opacity: number;
  layer: number;
}

export interface DrawNode<Look> {
  item: DrawItem;
  /** What was worked out to draw a leaf. None for a group. */
  look: Look | undefined;
  /** None while no group that is drawn lists it. */
  parent: DrawNode<Look> | undefined;
  /** A leaf shares its parent's. */
  setting: Setting;
  /** Holds all that it and its descendants draw. */
  bounds: Bounds;
  /** The same in its parent's space, and cut by no clip from above. None while something in it has changed. */
  extent: Bounds | undefined;
  /** It is clipped away, and its setting and those below it are not kept up, so a long list scrolls cheaply. */
  asleep: boolean;
  changed: boolean;
}

export interface Looks<Look> {
  create(item: LeafItem, key: number): Look;
  release(look: Look, key: number): void;
}

const PLAIN: Setting = { x: 0, y: 0, clip: EVERYWHERE, rounded: undefined, opacity: 1, layer: 0 };
const NO_CHILDREN: readonly number[] = [];

/** The render thread's copy of a draw list. It knows where each item lies, and so what each change makes stale. */
export class DrawTree<Look extends { ink: Bounds }> {
  /** What must be painted again. The owner empties it. */
  readonly stale: Bounds[] = [];
  private readonly nodes: (DrawNode<Look> | undefined)[] = [];
  private readonly top = createNode<Look>({ kind: 'group', x: 0, y: 0, children: [ROOT_KEY] });

  constructor(private readonly looks: Looks<Look>) {}

  apply(change: DrawListChange): void {
    // All removals come first, because an item may have moved to a group that is earlier in the change.
    for (const [key, item] of change) this.dropChildren(this.nodes[key], item);
    for (const [key, item] of change) this.replace(key, item);
    for (const [key] of change) {
      for (let above = this.nodes[key]; above?.extent; above = above.parent) above.extent = undefined;
    }
    for (const [key] of change) {
      const changed = this.nodes[key];
      if (!changed?.changed || hasChangedLine(changed.parent)) continue;
      const node = outermostAsleep(changed.parent) ?? changed;
      const parent = key === ROOT_KEY ? this.top : node.parent;
      if (!parent) continue;
      this.place(node, parent);
      for (let above: DrawNode<Look> | undefined = parent; above; above = above.parent) {
        above.bounds = unite(above.bounds, node.bounds);
      }
    }
  }

  /** Works out every look again, as after a font has arrived. */
  refresh(): void {
    this.apply(this.nodes.flatMap((node, key): DrawListChange => (node ? [[key, node.item]] : [])));
  }

  /** Takes note that a leaf looks different, though its item is the same. */
  invalidate(key: number): void {
    addRegion(this.stale, this.nodes[key]?.bounds ?? NOWHERE);
  }

  /** The leaves that touch `region`, from back to front. */
  collect(region: Bounds): DrawNode<Look>[] {
    const leaves: DrawNode<Look>[] = [];
    this.visit(this.top, region, leaves);
    return leaves.sort((first, second) => first.setting.layer - second.setting.layer);
  }

  dispose(): void {
    this.nodes.forEach((node, key) => {
      if (node?.look) this.looks.release(node.look, key);
    });
  }

  private visit(group: DrawNode<Look>, region: Bounds, leaves: DrawNode<Look>[]): void {
    for (const key of childrenOf(group.item)) {
      const node = this.nodes[key];
      if (node?.parent !== group || !overlap(node.bounds, region)) continue;
      if (node.look) leaves.push(node);
      else this.visit(node, region, leaves);
    }
  }

  /** Lifts the children that `next` no longer lists, or lists out of their old order. */
  private dropChildren(group: DrawNode<Look> | undefined, next: DrawItem | null): void {
    if (group?.item.kind !== 'group') return;
    const before = group.item.children;
    const after = childrenOf(next);
    if (before.length === after.length && before.every((key, index) => key === after[index])) return;
    const places = new Map(after.map((key, index) => [key, index]));
    let lastPlace = -1;
    for (const key of before) {
      const place = places.get(key) ?? -1;
      if (place > lastPlace) lastPlace = place;
      else this.lift(this.nodes[key], group);
    }
  }

  private lift(node: DrawNode<Look> | undefined, parent: DrawNode<Look> | undefined): void {
    if (!parent || node?.parent !== parent) return;
    if (node.look) addRegion(this.stale, node.bounds);
    for (const key of childrenOf(node.item)) this.lift(this.nodes[key], node);
    node.parent = node.extent = undefined;
    node.bounds = NOWHERE;
  }

  private replace(key: number, item: DrawItem | null): void {
    const node = this.nodes[key];
    if (node?.look) {
      addRegion(this.stale, node.bounds);
      this.looks.release(node.look, key);
    }
    const next = item ? (node ?? createNode<Look>(item)) : undefined;
    this.nodes[key] = next;
    if (!next || !item) return;
    next.item = item;
    next.look = item.kind === 'group' ? undefined : this.looks.create(item, key);
    next.bounds = NOWHERE;
    next.changed = true;
  }

  private place(node: DrawNode<Look>, parent: DrawNode<Look>): void {
    const { item, look } = node;
    const { setting } = parent;
    if (node.parent !== parent) this.lift(node, node.parent);
    const isNew = node.changed || !node.parent;
    node.parent = parent;
    node.changed = node.asleep = false;
    if (item.kind === 'group') {
      node.setting = enter(setting, item, node.setting);
      node.bounds = NOWHERE;
      let inside: Bounds = NOWHERE;
      for (const key of item.children) {
        const child = this.nodes[key];
        if (!child) continue;
        if (child.parent === node && staysOutOfSight(child, node.setting)) child.asleep = true;
        else this.place(child, node);
        if (child.bounds !== NOWHERE) node.bounds = unite(node.bounds, child.bounds);
        if (!node.extent) inside = unite(inside, child.extent as Bounds);
      }
      // A higher layer escapes the clips above it.
      node.extent ??= item.layer ? EVERYWHERE : shift(inside, item.x, item.y);
    } else if (look && (isNew || !node.extent || !isSame(node.setting, setting))) {
      addRegion(this.stale, node.bounds);
      node.setting = setting;
      node.extent = shift(look.ink, item.x, item.y);
      const ink = shift(node.extent, setting.x, setting.y);
      node.bounds = setting.opacity > 0 ? intersect(ink, setting.clip) : NOWHERE;
      addRegion(this.stale, node.bounds);
    }
  }
}

function createNode<Look>(item: DrawItem): DrawNode<Look> {
  return {
    item,
    look: undefined,
    parent: undefined,
    setting: PLAIN,
    bounds: NOWHERE,
    extent: undefined,
    asleep: false,
    changed: false,
  };
}

function childrenOf(item: DrawItem | null): readonly number[] {
  return item?.kind === 'group' ? item.children : NO_CHILDREN;
}

/** Whether it or an ancestor is still to be placed, which will place all below it. */
function hasChangedLine(node: DrawNode<unknown> | undefined): boolean {
  return node !== undefined && (node.changed || hasChangedLine(node.parent));
}

function outermostAsleep<Look>(node: DrawNode<Look> | undefined): DrawNode<Look> | undefined {
  return node && (outermostAsleep(node.parent) ?? (node.asleep ? node : undefined));
}

function staysOutOfSight({ bounds, extent }: DrawNode<unknown>, { x, y, clip }: Setting): boolean {
  if (bounds !== NOWHERE || !extent) return false;
  const { left, top, right, bottom } = extent;
  return top + y > clip.bottom || bottom + y < clip.top || left + x > clip.right || right + x < clip.left;
}

/** The setting inside a group. It is `previous` if that is equal, so that the children compare it by identity. */
function enter(
  outer: Setting,
  { x, y, clip, opacity = 1, layer = outer.layer }: GroupItem,
  previous: Setting,
): Setting {
  const inherited = layer > outer.layer ? PLAIN : outer;
  const inner = { ...inherited, x: outer.x + x, y: outer.y + y, opacity: outer.opacity * opacity, layer };
  if (clip) {
    const own = boundsAt(inner.x + clip.x, inner.y + clip.y, clip.width, clip.height);
    inner.clip = intersect(inner.clip, own);
    if (clip.radius) inner.rounded = { bounds: own, radius: clip.radius, outer: inner.rounded };
  }
  return isSame(inner, previous) ? previous : inner;
}

function isSame(first: Setting, second: Setting): boolean {
  return (
    first === second ||
    (first.x === second.x &&
      first.y === second.y &&
      first.opacity === second.opacity &&
      first.layer === second.layer &&
      areEqual(first.clip, second.clip) &&
      isSameClip(first.rounded, second.rounded))
  );
}

function isSameClip(first: RoundedClip | undefined, second: RoundedClip | undefined): boolean {
  if (first === second || !first || !second) return first === second;
  return (
    first.radius === second.radius && areEqual(first.bounds, second.bounds) && isSameClip(first.outer, second.outer)
  );
}
