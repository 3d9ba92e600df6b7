import type { Ray } from 'three';
import { SPHERE } from '../../shared/meshes/sphere.js';
import { GOLDEN_STEP } from '../values/random.js';
import type { RayQuery } from './ray-query.js';

const LEAF_SIZE = 32;
/** Spheres that all move in every tick are only ever scanned: splitting them would cost more than this many scans. */
const SCANS_BEFORE_SPLIT = 3;
/** After changes, the tree starts over once rays have tested each sphere this many times. */
const SCANS_BEFORE_RESET = 16;
/** A ray splits no further node once it has split this many spheres, and leaves the rest to later rays. */
const SPLIT_BUDGET = 2 ** 15;
/** The radius of a slot that holds nothing. */
export const NO_SPHERE = -1;
/** Widens each sphere by more than rounding can move it. */
const MARGIN = 1 + 1e-6;

interface TreeNode {
  /** Its slots are those of `order` from `first` up to `end`. */
  readonly first: number;
  readonly end: number;
  /** Least x, y and z, then greatest. */
  readonly box: number[];
  halves: { axis: number; low: TreeNode; high: TreeNode } | undefined;
}

/**
 * A bounding volume hierarchy over numbered spheres. A node is split when a ray first enters it, so no ray pays for the
 * whole tree. A sphere that changes only widens the boxes above it, and a tree that has grown loose starts over.
 */
export class SphereTree {
  private count = 0;
  private spheres = new Float64Array(0);
  /** The slots, with each node's together, and where each slot is among them. */
  private order = new Uint32Array(0);
  private places = new Uint32Array(0);
  private root: TreeNode | undefined;
  /** Since the tree was begun. */
  private changes = 0;
  private tests = 0;
  private splitBudget = 0;

  /** Sets the number of slots. Each new one must be `set` before the next ray. */
  resize(count: number): void {
    const { spheres } = this;
    this.changes += Math.abs(count - this.count);
    this.count = count;
    if (this.root && count < this.root.end)
      this.spheres.fill(NO_SPHERE, count * SPHERE.stride, this.root.end * SPHERE.stride);
    if (count <= this.order.length && count * 4 >= this.order.length) return;
    this.order = new Uint32Array(Math.ceil(count * 1.5));
    this.places = new Uint32Array(this.order.length);
    this.spheres = new Float64Array(this.order.length * SPHERE.stride);
    this.spheres.set(spheres.subarray(0, count * SPHERE.stride));
    this.root = undefined;
  }

  set(slot: number, x: number, y: number, z: number, radius: number): void {
    const { spheres, root } = this;
    const at = slot * SPHERE.stride;
    const widened = radius * MARGIN;
    if (spheres[at] === x && spheres[at + 1] === y && spheres[at + 2] === z && spheres[at + SPHERE.radius] === widened)
      return;
    spheres[at] = x;
    spheres[at + 1] = y;
    spheres[at + 2] = z;
    spheres[at + SPHERE.radius] = widened;
    if (!root || slot >= root.end) return;
    if (++this.changes * 8 > root.end) this.root = undefined;
    const place = this.places[slot];
    for (
      let node = this.root;
      node;
      node = node.halves && (place < node.halves.low.end ? node.halves.low : node.halves.high)
    ) {
      this.widen(node.box, slot);
    }
  }

  /**
   * Calls `visit` for each slot whose sphere `ray` may reach between the query's `near` and `far`, which may shrink
   * meanwhile. The ray is in the spheres' space, and its direction is as long as a metre is there.
   */
  raycast(query: RayQuery, ray: Ray, visit: (slot: number) => void): void {
    const { count } = this;
    if (!this.root || (this.changes > 0 && this.tests > count * SCANS_BEFORE_RESET)) {
      for (let slot = 0; slot < count; slot++) this.order[slot] = this.places[slot] = slot;
      this.root = this.createNode(0, count);
      this.changes = this.tests = 0;
    }
    const { end } = this.root;
    this.splitBudget = SPLIT_BUDGET;
    this.search(this.root, query, ray, visit);
    // Scans of a tree that is still being built do not show that it is loose.
    if (this.splitBudget <= 0) this.tests = 0;
    // Slots that came later than the tree are scanned.
    for (let slot = end; slot < count; slot++) this.order[slot] = slot;
    this.scan(end, Math.max(count, end), query, ray, visit);
  }

  /** Writes a sphere round all the others, and returns whether there are any. */
  enclose(target: Float64Array): boolean {
    const { box, end } = this.root ?? this.createNode(0, 0);
    for (let slot = end; slot < this.count; slot++) this.widen(box, slot);
    for (let axis = 0; axis < 3; axis++) target[axis] = (box[axis] + box[axis + 3]) / 2;
    target[SPHERE.radius] = Math.hypot(box[3] - box[0], box[4] - box[1], box[5] - box[2]) / 2;
    return box[0] <= box[3];
  }

  private search(node: TreeNode, query: RayQuery, ray: Ray, visit: (slot: number) => void): void {
    if (!meetsBox(node.box, ray, query)) return;
    const maySplit = node === this.root ? this.tests >= node.end * SCANS_BEFORE_SPLIT : this.splitBudget > 0;
    if (!node.halves && node.end - node.first > LEAF_SIZE && maySplit) this.split(node);
    const { halves } = node;
    if (halves) {
      const isForward = ray.direction.getComponent(halves.axis) > 0;
      this.search(isForward ? halves.low : halves.high, query, ray, visit);
      this.search(isForward ? halves.high : halves.low, query, ray, visit);
    } else {
      this.scan(node.first, node.end, query, ray, visit);
    }
  }

  private scan(first: number, end: number, query: RayQuery, ray: Ray, visit: (slot: number) => void): void {
    const { spheres, order } = this;
    const { x: originX, y: originY, z: originZ } = ray.origin;
    const { x: stepX, y: stepY, z: stepZ } = ray.direction;
    const perStep = 1 / ray.direction.lengthSq();
    const { near } = query;
    this.tests += end - first;
    for (let place = first; place < end; place++) {
      const at = order[place] * SPHERE.stride;
      const radius = spheres[at + SPHERE.radius];
      const toX = spheres[at] - originX;
      const toY = spheres[at + 1] - originY;
      const toZ = spheres[at + 2] - originZ;
      const nearest = Math.min(Math.max((toX * stepX + toY * stepY + toZ * stepZ) * perStep, near), query.far);
      const offX = toX - nearest * stepX;
      const offY = toY - nearest * stepY;
      const offZ = toZ - nearest * stepZ;
      if (offX * offX + offY * offY + offZ * offZ <= radius * radius && radius >= 0) visit(order[place]);
    }
  }

  /** Halves a node at the median of its longest side. */
  private split(node: TreeNode): void {
    const { first, end, box } = node;
    const sides = [box[3] - box[0], box[4] - box[1], box[5] - box[2]];
    const axis = Math.max(sides.indexOf(Math.max(...sides)), 0);
    const middle = (first + end) >>> 1;
    this.splitBudget -= end - first;
    this.select(first, end - 1, middle, axis);
    for (let place = first; place < end; place++) this.places[this.order[place]] = place;
    node.halves = { axis, low: this.createNode(first, middle), high: this.createNode(middle, end) };
  }

  /** Quickselect: no centre before `middle` is further along `axis` than any from there on. */
  private select(first: number, last: number, middle: number, axis: number): void {
    const { order, spheres } = this;
    for (let low = first, high = last; low < high; ) {
      // A pivot at a fixed place is the worst one for some regular grid, every time.
      const chosen = low + ((Math.imul(low + high, GOLDEN_STEP) >>> 0) % (high - low + 1));
      const pivot = spheres[order[chosen] * SPHERE.stride + axis];
      let left = low;
      let right = high;
      while (left <= right) {
        while (spheres[order[left] * SPHERE.stride + axis] < pivot) left++;
        while (spheres[order[right] * SPHERE.stride + axis] > pivot) right--;
        if (left > right) break;
        const slot = order[left];
        order[left++] = order[right];
        order[right--] = slot;
      }
      if (right < middle) low = left;
      if (middle < left) high = right;
    }
  }

  private createNode(first: number, end: number): TreeNode {
    const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
    for (let place = first; place < end; place++) this.widen(box, this.order[place]);
    return { first, end, box, halves: undefined };
  }

  private widen(box: number[], slot: number): void {
    const { spheres } = this;
    const at = slot * SPHERE.stride;
    const radius = spheres[at + SPHERE.radius];
    if (radius < 0) return;
    for (let axis = 0; axis < 3; axis++) {
      const centre = spheres[at + axis];
      if (centre - radius < box[axis]) box[axis] = centre - radius;
      if (centre + radius > box[axis + 3]) box[axis + 3] = centre + radius;
    }
  }
}

function meetsBox(box: number[], { origin, direction }: Ray, { near, far }: RayQuery): boolean {
  let enters = near;
  let leaves = far;
  for (let axis = 0; axis < 3; axis++) {
    const perUnit = 1 / direction.getComponent(axis);
    const toLow = (box[perUnit < 0 ? axis + 3 : axis] - origin.getComponent(axis)) * perUnit;
    const toHigh = (box[perUnit < 0 ? axis : axis + 3] - origin.getComponent(axis)) * perUnit;
    // A ray that runs along a face gives NaN, which passes both tests.
    if (toLow > enters) enters = toLow;
    if (toHigh < leaves) leaves = toHigh;
  }
  return enters <= leaves && enters < Infinity;
}
