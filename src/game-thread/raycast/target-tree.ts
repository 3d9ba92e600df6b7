import { SPHERE } from '../../shared/meshes/sphere.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { RayQuery } from './ray-query.js';
import { addRayTarget, type RayTarget } from './ray-targets.js';
import { NO_SPHERE, SphereTree } from './sphere-tree.js';

/** An item's place in a `TargetTree`. */
export interface RayEntry<Item> {
  readonly raycaster: TargetTree<Item>;
  readonly item: Item;
  slot: number;
  /** Whether its sphere is to be measured again. */
  isStale: boolean;
}

const sphere = new Float64Array(SPHERE.stride);

/** One target of rays for all of a world's items of one kind, so that a ray visits only those near it. */
export abstract class TargetTree<Item> extends Component implements RayTarget {
  readonly proxy = undefined;
  private readonly entries: RayEntry<Item>[] = [];
  /** None until a ray is cast, nor once most of the items have gone since the last. */
  private tree: SphereTree | undefined;
  private stale: RayEntry<Item>[] = [];

  override onAdd(link: ComponentLink): void {
    addRayTarget(link, this);
  }

  add(item: Item): RayEntry<Item> {
    const entry = { raycaster: this, item, slot: this.entries.length, isStale: false };
    this.entries.push(entry);
    this.markMoved(entry);
    return entry;
  }

  remove(entry: RayEntry<Item>): void {
    const { entries } = this;
    const last = entries.pop() as RayEntry<Item>;
    if (last !== entry) entries[entry.slot] = last;
    last.slot = entry.slot;
    this.markMoved(last);
    if (this.stale.length <= entries.length * 2) return;
    this.tree = undefined;
    this.stale = [];
  }

  markMoved(entry: RayEntry<Item>): void {
    if (!this.tree || entry.isStale) return;
    entry.isStale = true;
    this.stale.push(entry);
  }

  raycast(query: RayQuery): void {
    const { entries } = this;
    const stale = this.tree ? this.stale : entries;
    this.tree ??= new SphereTree();
    const { tree } = this;
    tree.resize(entries.length);
    const unbounded = stale.filter((entry) => entries[entry.slot] === entry && !this.update(entry, tree));
    this.stale = [...unbounded];
    // A filter may remove items meanwhile.
    tree.raycast(query, query.ray, (slot) => entries[slot] && this.raycastItem(entries[slot].item, query));
    for (const entry of unbounded) if (entries[entry.slot] === entry) this.raycastItem(entry.item, query);
  }

  /** Writes a sphere round `item`, in the world. Or it returns false, and rays visit the item until it has one. */
  protected abstract measure(item: Item, sphere: Float64Array): boolean;

  protected abstract raycastItem(item: Item, query: RayQuery): void;

  private update(entry: RayEntry<Item>, tree: SphereTree): boolean {
    const bounded = this.measure(entry.item, sphere);
    entry.isStale = !bounded;
    if (bounded) tree.set(entry.slot, sphere[SPHERE.x], sphere[SPHERE.y], sphere[SPHERE.z], sphere[SPHERE.radius]);
    else tree.set(entry.slot, 0, 0, 0, NO_SPHERE);
    return bounded;
  }
}
