import { isMirrored, placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { type CopyPage, type CopySource, MIRRORED, UNMIRRORED } from './copy-page.js';
import { RunList } from './run-list.js';
import { ViewVolume } from './view-volume.js';

export interface SelectionRules {
  readonly lods: readonly { readonly screenSize: number }[];
  readonly sphere: ArrayLike<number>;
  readonly boundsMargin: number;
  /** Whether copies are drawn from back to front. */
  readonly sorted: boolean;
  /** Whether testing a copy costs less than drawing it. */
  readonly heavy: boolean;
}

const pose = new Float64Array(POSE.stride);
const sphere = new Float64Array(SPHERE.stride);

/** The list that holds the copies of one LOD and winding. */
export function listIndex(lod: number, mirrored: boolean): number {
  return lod * 2 + Number(mirrored);
}

/**
 * The copies of a batch that one camera sees. Whole pages are taken or left. Single copies are looked at only where
 * their page's answer would be wrong or dear: across a change of LOD, when sorted, or when heavy and at the view's edge.
 */
export class CopySelection {
  readonly volume = new ViewVolume();
  /** By `listIndex`. */
  readonly lists: RunList[];

  constructor(
    private readonly source: CopySource,
    private readonly rules: SelectionRules,
  ) {
    this.lists = rules.lods.flatMap(() => [new RunList(), new RunList()]);
  }

  /** LODs are chosen as `viewer` sees them, so that a shadow has the shape of what casts it. */
  select(viewer: ViewVolume): void {
    for (const list of this.lists) list.clear();
    const { pages } = this.source;
    for (let index = 0; index < pages.length; index++) {
      const page = pages[index];
      if (page.windings !== 0 && !this.settlePage(page, viewer)) this.selectCopies(page, viewer);
    }
    if (this.rules.sorted) for (const list of this.lists) list.sort();
  }

  /** Returns false if the page has no one answer. */
  private settlePage(page: CopyPage, viewer: ViewVolume): boolean {
    const { lods, sorted, heavy, boundsMargin } = this.rules;
    let lod = 0;
    if (page.bounds === 'unknown') {
      if (heavy || lods.length > 1) return false;
    } else {
      const { centre, spread } = page;
      const clearance = this.volume.clearance(centre.x, centre.y, centre.z);
      if (clearance < -(spread + page.greatestRadius + boundsMargin)) return true;
      if (heavy && clearance + page.leastRadius < spread) return false;
      if (lods.length > 1) {
        const distance = viewer.distanceTo(centre.x, centre.y, centre.z);
        lod = viewer.chooseLod(lods, Math.max(distance - spread, 0), page.greatestRadius);
        if (lod !== viewer.chooseLod(lods, distance + spread, page.leastRadius)) return false;
      }
    }
    if (sorted || page.windings === (UNMIRRORED | MIRRORED)) return false;
    this.lists[listIndex(lod, page.windings === MIRRORED)].addRange(page.first, page.count);
    return true;
  }

  private selectCopies({ first, count }: CopyPage, viewer: ViewVolume): void {
    const { source, volume, rules } = this;
    for (let index = first; index < first + count; index++) {
      if (!source.readPose(index, pose)) continue;
      placeSphere(rules.sphere, pose, sphere);
      const x = sphere[SPHERE.x];
      const y = sphere[SPHERE.y];
      const z = sphere[SPHERE.z];
      const radius = sphere[SPHERE.radius];
      if (!volume.sees(x, y, z, radius + rules.boundsMargin)) continue;
      const lod = viewer.chooseLod(rules.lods, viewer.distanceTo(x, y, z), radius);
      const list = this.lists[listIndex(lod, isMirrored(pose))];
      if (rules.sorted) list.addAtDepth(index, volume.depthOf(x, y, z));
      else list.addRange(index, 1);
    }
  }
}
