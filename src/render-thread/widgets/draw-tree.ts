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
} from '../backend/bounds.js';

export type LeafItem = Exclude<DrawItem, GroupItem>;

export interface RoundedClip {
  readonly bounds: Bounds;
  readonly radius: number;
  readonly outer: RoundedClip | undefined;
}

export interface Fade {
  readonly key: number;
  readonly opacity: number;
}

/** What a group's ancestors and the group itself do to its children, in panel pixels. */
export interface GroupState {
  x: number;
  y: number;
  clip: Bounds;
  /** The innermost clip with round corners. */
  rounded: RoundedClip | undefined;
  /** The groups with an opacity, outermost first. */
  fades: readonly Fade[];
  layer: number;
}

export interface DrawNode<Visual> {
  readonly key: number;
  item: DrawItem;
  /** What was worked out to draw a leaf. None for a group. */
  visual: Visual | undefined;
  /** None while no group that is drawn lists it. */
  parent: DrawNode<Visual> | undefined;
  /** A leaf shares its parent's. */
  state: GroupState;
  /** Holds all that it and its descendants draw. */
  bounds: Bounds;
  /** The same in its parent's space, and cut by no clip from above. None while something in it has changed. */
  extent: Bounds | undefined;
  /** It is clipped away, and its state and those below it are not kept up, so a long list scrolls cheaply. */
  culled: boolean;
  changed: boolean;
}

export interface Visuals<Visual> {
  create(item: LeafItem, key: number): Visual;
  release(visual: Visual, key: number): void;
}

const PLAIN: GroupState = { x: 0, y: 0, clip: EVERYWHERE, rounded: undefined, fades: [], layer: 0 };
const NO_CHILDREN: readonly number[] = [];

/** The render thread's copy of a draw list. It knows where each item lies, and so what each change makes stale. */
export class DrawTree<Visual extends { ink: Bounds }> {
  /** What must be painted again. The owner empties it. */
  readonly stale: Bounds[] = [];
  private readonly nodes: (DrawNode<Visual> | undefined)[] = [];
  private readonly top = createNode<Visual>(-1, { kind: 'group', x: 0, y: 0, children: [ROOT_KEY] });

  constructor(private readonly visuals: Visuals<Visual>) {}

  apply(change: DrawListChange): void {
    // All removals come first, because an item may have moved to a group that is earlier in the change.
    for (const [key, item] of change) this.dropChildren(this.nodes[key], item);
    for (const [key, item] of change) this.replace(key, item);
    for (const [key] of change) {
      for (let above = this.nodes[key]; above?.extent; above = above.parent) above.extent = undefined;
    }
    for (const [key] of change) {
      const changed = this.nodes[key];
      if (!changed?.changed || isBelowChange(changed.parent)) continue;
      const node = outermostCulled(changed.parent) ?? changed;
      const parent = key === ROOT_KEY ? this.top : node.parent;
      if (!parent) continue;
      this.place(node, parent);
      for (let above: DrawNode<Visual> | undefined = parent; above; above = above.parent) {
        above.bounds = unite(above.bounds, node.bounds);
      }
    }
  }

  /** Makes every visual again, as after a font has arrived. */
  refresh(): void {
    this.apply(this.nodes.flatMap((node, key): DrawListChange => (node ? [[key, node.item]] : [])));
  }

  /** Takes note that a leaf is drawn differently, though its item is the same. */
  invalidate(key: number): void {
    addRegion(this.stale, this.nodes[key]?.bounds ?? NOWHERE);
  }

  /** The leaves that touch `region`, from back to front. */
  collect(region: Bounds): DrawNode<Visual>[] {
    const leaves: DrawNode<Visual>[] = [];
    this.visit(this.top, region, leaves);
    // Sorting makes a copy, and most panels have one layer.
    if (leaves.every(({ state }) => state.layer === 0)) return leaves;
    return leaves.sort((first, second) => first.state.layer - second.state.layer);
  }

  dispose(): void {
    this.nodes.forEach((node, key) => {
      if (node?.visual) this.visuals.release(node.visual, key);
    });
  }

  private visit(group: DrawNode<Visual>, region: Bounds, leaves: DrawNode<Visual>[]): void {
    const children = childrenOf(group.item);
    for (let index = 0; index < children.length; index++) {
      const node = this.nodes[children[index]];
      if (node?.parent !== group || !overlap(node.bounds, region)) continue;
      if (node.visual) leaves.push(node);
      else this.visit(node, region, leaves);
    }
  }

  /** Detaches the children that `next` no longer lists, or lists out of their old order. */
  private dropChildren(group: DrawNode<Visual> | undefined, next: DrawItem | null): void {
    if (group?.item.kind !== 'group') return;
    const before = group.item.children;
    const after = childrenOf(next);
    if (before.length === after.length && before.every((key, index) => key === after[index])) return;
    const places = new Map(after.map((key, index) => [key, index]));
    let lastPlace = -1;
    for (const key of before) {
      const place = places.get(key) ?? -1;
      if (place > lastPlace) lastPlace = place;
      else this.detach(this.nodes[key], group);
    }
  }

  private detach(node: DrawNode<Visual> | undefined, parent: DrawNode<Visual> | undefined): void {
    if (!parent || node?.parent !== parent) return;
    if (node.visual) addRegion(this.stale, node.bounds);
    for (const key of childrenOf(node.item)) this.detach(this.nodes[key], node);
    node.parent = node.extent = undefined;
    node.bounds = NOWHERE;
  }

  private replace(key: number, item: DrawItem | null): void {
    const node = this.nodes[key];
    if (node?.visual) {
      addRegion(this.stale, node.bounds);
      this.visuals.release(node.visual, key);
    }
    const next = item ? (node ?? createNode<Visual>(key, item)) : undefined;
    this.nodes[key] = next;
    if (!next || !item) return;
    next.item = item;
    next.visual = item.kind === 'group' ? undefined : this.visuals.create(item, key);
    next.bounds = NOWHERE;
    next.changed = true;
  }

  private place(node: DrawNode<Visual>, parent: DrawNode<Visual>): void {
    const { item, visual } = node;
    const { state } = parent;
    if (node.parent !== parent) this.detach(node, node.parent);
    const isNew = node.changed || !node.parent;
    node.parent = parent;
    node.changed = node.culled = false;
    if (item.kind === 'group') {
      node.state = enter(state, node.key, item, node.state);
      node.bounds = NOWHERE;
      let inside: Bounds = NOWHERE;
      for (const key of item.children) {
        const child = this.nodes[key];
        if (!child) continue;
        if (child.parent === node && staysOutOfSight(child, node.state)) child.culled = true;
        else this.place(child, node);
        if (child.bounds !== NOWHERE) node.bounds = unite(node.bounds, child.bounds);
        if (!node.extent) inside = unite(inside, child.extent as Bounds);
      }
      // A higher layer escapes the clips above it.
      node.extent ??= item.layer ? EVERYWHERE : shift(inside, item.x, item.y);
    } else if (visual && (isNew || !node.extent || !isSame(node.state, state))) {
      addRegion(this.stale, node.bounds);
      node.state = state;
      node.extent = shift(visual.ink, item.x, item.y);
      const ink = shift(node.extent, state.x, state.y);
      node.bounds = state.fades.some(isClear) ? NOWHERE : intersect(ink, state.clip);
      addRegion(this.stale, node.bounds);
    }
  }
}

function createNode<Visual>(key: number, item: DrawItem): DrawNode<Visual> {
  return {
    key,
    item,
    visual: undefined,
    parent: undefined,
    state: PLAIN,
    bounds: NOWHERE,
    extent: undefined,
    culled: false,
    changed: false,
  };
}

function isClear({ opacity }: Fade): boolean {
  return opacity === 0;
}

function childrenOf(item: DrawItem | null): readonly number[] {
  return item?.kind === 'group' ? item.children : NO_CHILDREN;
}

/** Whether it or an ancestor is still to be placed, which will place all below it. */
function isBelowChange(node: DrawNode<unknown> | undefined): boolean {
  return node !== undefined && (node.changed || isBelowChange(node.parent));
}

function outermostCulled<Visual>(node: DrawNode<Visual> | undefined): DrawNode<Visual> | undefined {
  return node && (outermostCulled(node.parent) ?? (node.culled ? node : undefined));
}

function staysOutOfSight({ bounds, extent }: DrawNode<unknown>, { x, y, clip }: GroupState): boolean {
  if (bounds !== NOWHERE || !extent) return false;
  const { left, top, right, bottom } = extent;
  return top + y > clip.bottom || bottom + y < clip.top || left + x > clip.right || right + x < clip.left;
}

/** The state inside a group. It is `previous` if that is equal, so that the children compare it by identity. */
function enter(
  outer: GroupState,
  key: number,
  { x, y, clip, opacity = 1, layer = outer.layer }: GroupItem,
  previous: GroupState,
): GroupState {
  const inherited = layer > outer.layer ? PLAIN : outer;
  const fades = opacity < 1 ? [...outer.fades, { key, opacity }] : outer.fades;
  const inner = { ...inherited, x: outer.x + x, y: outer.y + y, fades, layer };
  if (clip) {
    const own = boundsAt(inner.x + clip.x, inner.y + clip.y, clip.width, clip.height);
    inner.clip = intersect(inner.clip, own);
    if (clip.radius) inner.rounded = { bounds: own, radius: clip.radius, outer: inner.rounded };
  }
  return isSame(inner, previous) ? previous : inner;
}

function isSame(first: GroupState, second: GroupState): boolean {
  return (
    first === second ||
    (first.x === second.x &&
      first.y === second.y &&
      areSameFades(first.fades, second.fades) &&
      first.layer === second.layer &&
      areEqual(first.clip, second.clip) &&
      isSameClip(first.rounded, second.rounded))
  );
}

function areSameFades(first: readonly Fade[], second: readonly Fade[]): boolean {
  if (first === second || first.length !== second.length) return first === second;
  return first.every(({ key, opacity }, index) => key === second[index].key && opacity === second[index].opacity);
}

function isSameClip(first: RoundedClip | undefined, second: RoundedClip | undefined): boolean {
  if (first === second || !first || !second) return first === second;
  return (
    first.radius === second.radius && areEqual(first.bounds, second.bounds) && isSameClip(first.outer, second.outer)
  );
}
