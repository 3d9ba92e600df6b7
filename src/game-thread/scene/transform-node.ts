import { TwinloopError } from '../../shared/errors.js';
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
 * Everything under a stale node is stale too, so further changes stop at the first test.
 */
export class TransformNode<Owner = unknown> {
  readonly local = createPose();
  parent: TransformNode<Owner> | undefined;
  children: TransformNode<Owner>[] = NO_CHILDREN;
  teleports = 0;
  /** Counts changes among its ancestors. */
  grafts = 0;
  visible = true;
  shown = true;
  /** Without a parent, this is `local` itself. */
  private world = this.local;
  private stale = true;
  private indexInParent = 0;

  constructor(readonly owner: Owner) {}

  get worldPose(): Pose {
    if (this.stale) this.refresh();
    return this.world;
  }

  markMoved(): void {
    if (this.stale) return;
    this.stale = true;
    const { children } = this;
    for (let index = 0; index < children.length; index++) children[index].markMoved();
    (this.owner as NodeOwner).onMove();
  }

  teleport(): void {
    this.teleports++;
    for (const child of this.children) child.teleport();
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
    let levels = child.height();
    for (let node: TransformNode<Owner> | undefined = this; node; node = node.parent, levels++) {
      if (node !== child) continue;
      const cause = `a ${(child.owner as object).constructor.name} cannot be a child of itself or of its own descendant`;
      throw new TwinloopError('INVALID_ARGUMENT', `${cause}: that is a cycle. Call detach() on the descendant first.`);
    }
    if (levels <= MAX_DEPTH) return;
    const message = `the hierarchy would be ${levels} levels deep, and the limit is ${MAX_DEPTH}. Make it flatter.`;
    throw new TwinloopError('LIMIT_REACHED', message);
  }

  setParent(parent: TransformNode<Owner> | undefined): void {
    if (this.parent) {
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
    }
    this.countGraft();
    this.markMoved();
    this.setVisible(this.visible);
  }

  private refresh(): void {
    (this.owner as NodeOwner).computePose?.(this.local);
    if (this.parent) composePoses(this.parent.worldPose, this.local, this.world);
    this.stale = false;
  }

  private countGraft(): void {
    this.grafts++;
    for (const child of this.children) child.countGraft();
  }

  private height(): number {
    let below = 0;
    for (const child of this.children) below = Math.max(below, child.height());
    return below + 1;
  }
}
