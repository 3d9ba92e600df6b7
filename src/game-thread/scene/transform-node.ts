import { TwinloopError } from '../../shared/errors.js';
import type { LastMove } from './last-move.js';
import { composePoses, createPose, type Pose } from './pose-math.js';

/** Levels in one hierarchy. It keeps every walk well inside the call stack. */
export const MAX_DEPTH = 1000;

/** What a node tells, and asks of, the component that it belongs to. */
export interface NodeOwner {
  onMove(): void;
  onShownChange(): void;
  computePose?(pose: number[]): void;
}

const NO_CHILDREN: never[] = [];

/**
 * A place in the hierarchy. A change marks the subtree stale, and a world pose is worked out when it is read.
 * Everything under a stale node is stale too, so further changes stop at the first test. Depths, heights and counts of
 * teleports are kept in the same way, so a hierarchy is built in linear time from either end.
 */
export class TransformNode<Owner = unknown> {
  readonly local = createPose();
  parent: TransformNode<Owner> | undefined;
  children: TransformNode<Owner>[] = NO_CHILDREN;
  lastMove: LastMove | undefined;
  visible = true;
  shown = true;
  /** Without a parent, this is `local` itself. */
  private world = this.local;
  private stale = true;
  private refreshes = 0;
  private indexInParent = 0;
  /** Levels from the root down to here, and from here down to the deepest leaf. 0 when stale. */
  private knownDepth = 0;
  private knownHeight = 1;
  /** What it adds to its parent's teleports, and the sum, which is stale when the depth is. */
  private ownTeleports = 0;
  private allTeleports = 0;

  constructor(readonly owner: Owner) {}

  get worldPose(): Pose {
    if (this.stale) this.refresh();
    return this.world;
  }

  /** Differs whenever the world pose may. */
  get version(): number {
    if (this.stale) this.refresh();
    return this.refreshes;
  }

  get teleports(): number {
    if (this.knownDepth === 0) this.inherit();
    return this.allTeleports;
  }

  markMoved(): void {
    if (this.stale) return;
    this.stale = true;
    const { children } = this;
    for (let index = 0; index < children.length; index++) children[index].markMoved();
    (this.owner as NodeOwner).onMove();
  }

  teleport(): void {
    this.ownTeleports++;
    this.forgetInherited();
    this.markMoved();
  }

  setVisible(visible: boolean): void {
    this.visible = visible;
    const shown = visible && (this.parent?.shown ?? true);
    if (shown === this.shown) return;
    this.shown = shown;
    for (const child of this.children) child.setVisible(child.visible);
    (this.owner as NodeOwner).onShownChange();
  }

  /** Throws if `child` cannot go under this node. */
  checkChild(child: TransformNode<Owner>): void {
    const levels = this.depth + child.height;
    let ancestor: TransformNode<Owner> | undefined = this;
    const rise = this.depth - child.depth;
    for (let step = 0; step < rise && rise < child.height; step++) ancestor = ancestor?.parent;
    if (ancestor === child) {
      const cause = `a ${(child.owner as object).constructor.name} cannot be a child of itself or of its own descendant`;
      throw new TwinloopError('INVALID_ARGUMENT', `${cause}: that is a cycle. Call detach() on the descendant first.`);
    }
    if (levels <= MAX_DEPTH) return;
    const message = `the hierarchy would be ${levels} levels deep, and the limit is ${MAX_DEPTH}. Make it flatter.`;
    throw new TwinloopError('LIMIT_REACHED', message);
  }

  setParent(parent: TransformNode<Owner> | undefined): void {
    this.ownTeleports = this.teleports - (parent?.teleports ?? 0);
    if (this.parent) {
      this.parent.forgetHeight();
      const siblings = this.parent.children;
      const last = siblings.pop() as TransformNode<Owner>;
      if (last !== this) siblings[this.indexInParent] = last;
      last.indexInParent = this.indexInParent;
    }
    this.parent = parent;
    this.world = parent ? createPose() : this.local;
    if (parent) {
      if (parent.children === NO_CHILDREN) parent.children = [];
      this.indexInParent = parent.children.push(this) - 1;
      parent.forgetHeight();
    }
    this.lastMove = undefined;
    this.forgetInherited();
    this.markMoved();
    this.setVisible(this.visible);
  }

  private refresh(): void {
    (this.owner as NodeOwner).computePose?.(this.local);
    if (this.parent) composePoses(this.parent.worldPose, this.local, this.world);
    this.stale = false;
    this.refreshes++;
  }

  private get depth(): number {
    if (this.knownDepth === 0) this.inherit();
    return this.knownDepth;
  }

  private get height(): number {
    if (this.knownHeight > 0) return this.knownHeight;
    for (const child of this.children) this.knownHeight = Math.max(this.knownHeight, child.height);
    return ++this.knownHeight;
  }

  private inherit(): void {
    this.knownDepth = (this.parent?.depth ?? 0) + 1;
    this.allTeleports = (this.parent?.allTeleports ?? 0) + this.ownTeleports;
  }

  private forgetInherited(): void {
    if (this.knownDepth === 0) return;
    this.knownDepth = 0;
    for (const child of this.children) child.forgetInherited();
  }

  private forgetHeight(): void {
    for (let node: TransformNode<Owner> | undefined = this; node?.knownHeight; node = node.parent) node.knownHeight = 0;
  }
}
