import { Box3, Sphere, Vector3 } from 'three';
import { isMirrored, placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { BOTH_WINDINGS, BOUNDS_CHUNK, COPY_BOUNDS, type CopyPage, type CopySource, MIRRORED } from './copy-source.js';
import { HYSTERESIS, LodChoice } from './lod-choice.js';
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
/** Where in a chunk's bounds the copies in view are. */
const seen = new Int32Array(BOUNDS_CHUNK);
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
  /** Those of the generated levels in use, as shares of the model's radius. */
  errors: readonly number[] = [];
  private greatestLodRadius = 0;
  /** The viewer's choice, and a light's own. A copy gets the coarser. */
  private readonly choices = [new LodChoice(), new LodChoice()];
  private hysteresis = 1;
  /** For sorted copies: by LOD, the depth of the farthest copy that needs it. */
  private readonly depths: number[] = [];
  private isFindingDepths = false;
  /** By index: the last LOD of each copy of the pages that list theirs. */
  private listedLods = new Uint8Array(0);

  constructor(
    private readonly source: CopySource,
    private readonly rules: SelectionRules,
  ) {}

  /** Takes in changes of the source. */
  measure(): void {
    const { pages } = this.source;
    let bounded = this.margin < Infinity;
    this.count = this.windings = this.greatestLodRadius = 0;
    box.makeEmpty();
    for (let index = 0; index < pages.length; index++) {
      const page = pages[index];
      if (page.windings === 0) continue;
      this.count += page.count;
      this.windings |= page.windings;
      if (page.bounds === 'stale') page.measure(bounds, this.readBounds(page, 0, page.count, 1));
      if (page.bounds === 'unknown') bounded = false;
      this.greatestLodRadius = Math.max(this.greatestLodRadius, page.greatestLodRadius);
      const reach = page.reach + this.margin;
      box.expandByPoint(corner.copy(page.centre).addScalar(reach)).expandByPoint(corner.addScalar(-2 * reach));
    }
    if (!bounded) this.whole.set(corner.setScalar(0), Infinity);
    else if (pages.length === 1) this.whole.set(pages[0].centre, pages[0].reach + this.margin);
    else box.getBoundingSphere(this.whole);
  }

  /** Fills `lists`, by `listIndex`. `viewer` is the main camera's volume. */
  select(volume: ViewVolume, viewer: ViewVolume, lists: readonly RunList[]): void {
    const { depths, errors } = this;
    this.chooseBy(volume, viewer);
    this.source.beforeSelect?.(volume);
    for (const list of lists) list.clear();
    // Each LOD is a draw of its own, so copies that blend stay in order only if the LODs do not overlap in depth.
    if (this.sorted && errors.length > 0) {
      for (let lod = 0; lod <= errors.length; lod++) depths[lod] = -Infinity;
      this.isFindingDepths = true;
      this.selectPages(volume, lists);
      this.isFindingDepths = false;
    }
    this.selectPages(volume, lists);
    for (const list of lists) list.finish(this.sorted);
  }

  /** Whether `viewer` may give LOD 0 to any copy, in view or not. True may be wrong. */
  mayNeedFinest(viewer: ViewVolume): boolean {
    const { center, radius } = this.whole;
    if (radius === Infinity || this.sorted) return true;
    this.chooseBy(viewer, viewer);
    return this.choices[0].lodNear(center, -radius, this.greatestLodRadius * HYSTERESIS) === 0;
  }

  /**
   * A shadow has its caster's LOD, or the caster would shade itself. It has a coarser one where the difference is within
   * a texel, which the bias covers. A host's second camera chooses generated levels for itself.
   */
  private chooseBy(volume: ViewVolume, viewer: ViewVolume): void {
    const { errors, choices } = this;
    const followsViewer = volume === viewer || volume.isShadow || volume.isSameAs(viewer);
    this.hysteresis = errors.length > 0 && followsViewer ? HYSTERESIS : 1;
    if (errors.length > 0) choices[0].useErrors(followsViewer ? viewer : volume, errors);
    else choices[0].useSizes(viewer, this.rules.lods);
    if (volume.isShadow) choices[1].useErrors(volume, errors);
    else choices[1].count = 0;
  }

  private selectPages(volume: ViewVolume, lists: readonly RunList[]): void {
    const { source, choices, margin, hysteresis } = this;
    const { pages } = source;
    for (let index = 0; index < pages.length; index++) {
      const page = pages[index];
      if (page.windings === 0 || this.selectPage(page, volume, lists)) continue;
      const isPlain = !this.sorted && page.windings !== BOTH_WINDINGS;
      if (isPlain && source.select?.(page, { volume, choices, margin, hysteresis, lists })) continue;
      if (page.kept instanceof Float64Array && page.bounds === 'measured') {
        this.selectCopies(page, page.kept, page.kept.length, volume, lists);
        continue;
      }
      for (let start = 0; start < page.count; start += BOUNDS_CHUNK) {
        const end = this.readBounds(page, start, Math.min(page.count - start, BOUNDS_CHUNK), 1) * COPY_BOUNDS.stride;
        this.selectCopies(page, bounds, end, volume, lists);
        // A page at rest that lies across a change of LOD is needed at each move of the camera.
        if (page.bounds !== 'measured' || choices[0].count === 0 || volume.isShadow || this.isFindingDepths) continue;
        if (page.kept === 'second') page.kept = bounds.slice(0, end);
        else if (page.kept === 'first') page.kept = 'second';
      }
    }
  }

  /** Returns false if the page has no one answer. */
  private selectPage(page: CopyPage, volume: ViewVolume, lists: readonly RunList[]): boolean {
    const { centre, spread, unreadable } = page;
    const [first, second] = this.choices;
    const isMeasured = page.bounds === 'measured';
    let lod = 0;
    let isInside = false;
    if (isMeasured) {
      const clearance = volume.clearance(centre.x, centre.y, centre.z);
      if (clearance < -(page.reach + this.margin)) return true;
      isInside = clearance + page.leastLodRadius >= spread;
    }
    if (!unreadable && (this.sorted || page.windings === BOTH_WINDINGS)) return false;
    if (first.count > 0 && isMeasured) {
      const { leastLodRadius: least, greatestLodRadius: greatest } = page;
      lod = Math.max(
        first.lodNear(centre, -spread, greatest * this.hysteresis),
        second.lodNear(centre, -spread, greatest),
      );
      const coarsest = Math.max(first.lodNear(centre, spread, least), second.lodNear(centre, spread, least));
      // A lone copy has to remember its LOD.
      if (!unreadable && (lod !== coarsest || (spread === 0 && this.hysteresis > 1))) return false;
    } else if (first.count > 0 && !unreadable) {
      return false;
    }
    if (this.isFindingDepths) return true;
    if (this.rules.heavy && !isInside && !unreadable && !this.seemsAllInView(page, volume)) return false;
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
    const shown = this.readBounds(page, start, SAMPLE_SIZE, step);
    return this.cull(bounds, shown * COPY_BOUNDS.stride, volume) === shown;
  }

  private selectCopies(
    page: CopyPage,
    bounds: Float64Array,
    end: number,
    volume: ViewVolume,
    lists: readonly RunList[],
  ) {
    const { sorted, hysteresis } = this;
    const [first, second] = this.choices;
    const onlyCulls = first.count === 0 && !sorted;
    const lods = hysteresis > 1 && first.count > 0 ? this.lastLodsOf(page, bounds, end) : undefined;
    const firstIndex = page.indices ? 0 : page.first;
    const seenCount = this.cull(bounds, end, volume);
    for (let place = 0; place < seenCount; place++) {
      const at = seen[place];
      const index = bounds[at + COPY_BOUNDS.index] | 0;
      const mirrored = bounds[at + COPY_BOUNDS.mirrored] !== 0;
      if (onlyCulls) {
        lists[listIndex(0, mirrored)].addIf(index, 1);
        continue;
      }
      const x = bounds[at + SPHERE.x];
      const y = bounds[at + SPHERE.y];
      const z = bounds[at + SPHERE.z];
      const radius = bounds[at + COPY_BOUNDS.lodRadius];
      const distance = first.distanceTo(x, y, z);
      let lod = first.lodAfter(lods ? lods[index - firstIndex] : first.count, distance, radius, hysteresis);
      if (lods) lods[index - firstIndex] = lod;
      if (second.count > lod) lod = Math.max(lod, second.lodAt(second.distanceTo(x, y, z), radius));
      if (sorted) this.addSorted(index, mirrored, lod, volume.depthOf(x, y, z), lists);
      else lists[listIndex(lod, mirrored)].addIf(index, 1);
    }
  }

  /** Fills `seen`. In one loop with the choice of LODs, calls would go uninlined, and those box every number. */
  private cull(bounds: Float64Array, end: number, volume: ViewVolume): number {
    const { margin } = this;
    let count = 0;
    for (let at = 0; at < end; at += COPY_BOUNDS.stride) {
      const radius = bounds[at + SPHERE.radius] + margin;
      seen[count] = at;
      count += +volume.sees(bounds[at + SPHERE.x], bounds[at + SPHERE.y], bounds[at + SPHERE.z], radius);
    }
    return count;
  }

  /** With room for the copies in `bounds`. It goes by index, less `first` if the page counts up from that. */
  private lastLodsOf(page: CopyPage, bounds: Float64Array, end: number): Uint8Array {
    if (!page.indices) {
      if (!page.lods || page.lods.length < page.count) page.lods = new Uint8Array(Math.ceil(page.count * 1.5));
      return page.lods;
    }
    for (let at = COPY_BOUNDS.index; at < end; at += COPY_BOUNDS.stride) {
      if (bounds[at] < this.listedLods.length) continue;
      const grown = new Uint8Array(Math.ceil((bounds[at] + 1) * 1.5));
      grown.set(this.listedLods);
      this.listedLods = grown;
    }
    return this.listedLods;
  }

  private addSorted(index: number, mirrored: boolean, needed: number, depth: number, lists: readonly RunList[]): void {
    const { depths } = this;
    if (this.isFindingDepths) {
      depths[needed] = Math.max(depths[needed], depth);
      return;
    }
    let lod = this.errors.length > 0 ? 0 : needed;
    while (lod < needed && depth > depths[lod]) lod++;
    lists[listIndex(lod, mirrored)].addAtDepth(index, depth);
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
