import { Box3, Sphere, Vector3 } from 'three';
import { isMirrored, placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { BOTH_WINDINGS, BOUNDS_CHUNK, COPY_BOUNDS, type CopyPage, type CopySource, MIRRORED } from './copy-source.js';
import type { RunList } from './run-list.js';
import type { ViewVolume } from './view-volume.js';

export interface SelectionRules {
  readonly lods: readonly { readonly screenSize: number }[];
  /** Round the model in any pose that is drawn, as `SPHERE`. It may change. */
  readonly sphere: ArrayLike<number>;
  /** The model's radius at rest, which chooses its LOD. */
  readonly lodRadius: number;
  /** Whether testing a copy costs less than drawing it. */
  readonly heavy: boolean;
}

/** With this many in view and none out of it, culling would seldom leave out more than a few in a hundred. */
const SAMPLE_SIZE = 128;
const LEAST_SAMPLE_STEP = 4;

const pose = new Float64Array(POSE.stride);
const bounds = new Float64Array(BOUNDS_CHUNK * COPY_BOUNDS.stride);
const box = new Box3();
const corner = new Vector3();

/** The list that holds the copies of one LOD and winding. */
export function listIndex(lod: number, mirrored: boolean): number {
  return lod * 2 + Number(mirrored);
}

/**
 * Finds the copies that a camera sees. Whole pages are taken or left. Single copies are tested only where their page's
 * answer would be wrong or dear: across a change of LOD or winding, when sorted, or when heavy and at the view's edge.
 */
export class CopySelector {
  /** Whether copies are drawn from back to front. */
  sorted = false;
  /** Added to every radius. */
  margin = 0;
  /** As of the last `measure`: a sphere round all copies, how many they are at most, and how they wind. */
  readonly whole = new Sphere();
  count = 0;
  windings = 0;

  constructor(
    private readonly source: CopySource,
    private readonly rules: SelectionRules,
  ) {}

  /** Takes in changes of the source. */
  measure(): void {
    const { pages } = this.source;
    let bounded = this.margin < Infinity;
    this.count = this.windings = 0;
    box.makeEmpty();
    for (let index = 0; index < pages.length; index++) {
      const page = pages[index];
      if (page.windings === 0) continue;
      this.count += page.count;
      this.windings |= page.windings;
      if (page.bounds === 'stale') page.measure(bounds, this.readBounds(page, 0, page.count, 1));
      if (page.bounds === 'unknown') bounded = false;
      const reach = page.reach + this.margin;
      box.expandByPoint(corner.copy(page.centre).addScalar(reach)).expandByPoint(corner.addScalar(-2 * reach));
    }
    if (!bounded) this.whole.set(corner.setScalar(0), Infinity);
    else if (pages.length === 1) this.whole.set(pages[0].centre, pages[0].reach + this.margin);
    else box.getBoundingSphere(this.whole);
  }

  /** Fills `lists`, by `listIndex`. LODs are chosen as `viewer` sees them, so that a shadow has its caster's shape. */
  select(volume: ViewVolume, viewer: ViewVolume, lists: readonly RunList[]): void {
    const { pages } = this.source;
    for (const list of lists) list.clear();
    for (let index = 0; index < pages.length; index++) {
      const page = pages[index];
      if (page.windings === 0 || this.selectPage(page, volume, viewer, lists)) continue;
      for (let start = 0; start < page.count; start += BOUNDS_CHUNK) {
        const count = this.readBounds(page, start, Math.min(page.count - start, BOUNDS_CHUNK), 1);
        this.selectCopies(count, volume, viewer, lists);
      }
    }
    for (const list of lists) list.finish(this.sorted);
  }

  /** Returns false if the page has no one answer. */
  private selectPage(page: CopyPage, volume: ViewVolume, viewer: ViewVolume, lists: readonly RunList[]): boolean {
    const { lods, heavy } = this.rules;
    const { centre, spread } = page;
    let lod = 0;
    let isInside = false;
    if (page.bounds === 'measured') {
      const clearance = volume.clearance(centre.x, centre.y, centre.z);
      if (clearance < -(page.reach + this.margin)) return true;
      isInside = clearance + page.leastLodRadius >= spread;
    }
    if (this.sorted || page.windings === BOTH_WINDINGS) return false;
    if (lods.length > 1) {
      if (page.bounds === 'unknown') return false;
      const distance = viewer.distanceTo(centre.x, centre.y, centre.z);
      lod = viewer.chooseLod(lods, Math.max(distance - spread, 0), page.greatestLodRadius);
      if (lod !== viewer.chooseLod(lods, distance + spread, page.leastLodRadius)) return false;
    }
    if (heavy && !isInside && !this.seemsAllInView(page, volume)) return false;
    const list = lists[listIndex(lod, page.windings === MIRRORED)];
    if (page.indices) for (let place = 0; place < page.count; place++) list.addIf(page.indexAt(place), 1);
    else list.addRange(page.first, page.count);
    return true;
  }

  /** Drawing a copy that is out of view is never wrong, so an even sample may decide for a large page. */
  private seemsAllInView(page: CopyPage, volume: ViewVolume): boolean {
    const step = Math.floor(page.count / SAMPLE_SIZE);
    if (step < LEAST_SAMPLE_STEP) return false;
    const start = (page.count - 1 - step * (SAMPLE_SIZE - 1)) >> 1;
    const end = this.readBounds(page, start, SAMPLE_SIZE, step) * COPY_BOUNDS.stride;
    for (let at = 0; at < end; at += COPY_BOUNDS.stride) {
      const radius = bounds[at + SPHERE.radius] + this.margin;
      if (!volume.sees(bounds[at + SPHERE.x], bounds[at + SPHERE.y], bounds[at + SPHERE.z], radius)) return false;
    }
    return true;
  }

  private selectCopies(count: number, volume: ViewVolume, viewer: ViewVolume, lists: readonly RunList[]): void {
    const { sorted, margin } = this;
    const { lods } = this.rules;
    const onlyCulls = lods.length === 1 && !sorted;
    for (let at = 0; at < count * COPY_BOUNDS.stride; at += COPY_BOUNDS.stride) {
      const x = bounds[at + SPHERE.x];
      const y = bounds[at + SPHERE.y];
      const z = bounds[at + SPHERE.z];
      const index = bounds[at + COPY_BOUNDS.index];
      const mirrored = bounds[at + COPY_BOUNDS.mirrored] !== 0;
      const seen = volume.sees(x, y, z, bounds[at + SPHERE.radius] + margin);
      if (onlyCulls) {
        lists[listIndex(0, mirrored)].addIf(index, Number(seen));
      } else if (seen) {
        const lod = viewer.chooseLod(lods, viewer.distanceTo(x, y, z), bounds[at + COPY_BOUNDS.lodRadius]);
        const list = lists[listIndex(lod, mirrored)];
        if (sorted) list.addAtDepth(index, volume.depthOf(x, y, z));
        else list.addIf(index, 1);
      }
    }
  }

  private readBounds(page: CopyPage, start: number, count: number, step: number): number {
    const { source } = this;
    if (source.readBounds) return source.readBounds(page, start, count, step, bounds);
    const { sphere, lodRadius } = this.rules;
    const lodShare = lodRadius / sphere[SPHERE.radius] || 0;
    let at = 0;
    for (let place = start; place < start + count * step; place += step) {
      const index = page.indexAt(place);
      if (!source.readPose(index, pose)) continue;
      placeSphere(sphere, pose, bounds, at);
      const isFrameMirrored = source.leaveFrame?.(index, bounds, at) ?? false;
      bounds[at + COPY_BOUNDS.lodRadius] = bounds[at + SPHERE.radius] * lodShare;
      bounds[at + COPY_BOUNDS.mirrored] = Number(isMirrored(pose) !== isFrameMirrored);
      bounds[at + COPY_BOUNDS.index] = index;
      at += COPY_BOUNDS.stride;
    }
    return at / COPY_BOUNDS.stride;
  }
}
