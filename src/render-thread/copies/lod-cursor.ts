import type { BatchView } from './camera-lists.js';
import { listIndex } from './copy-selector.js';
import type { DrawGroup } from './poser.js';
import type { RunList } from './run-list.js';

/** Steps through the LODs of a group that a view has copies of, from fine to coarse, and so from near to far. */
export class LodCursor {
  readonly first: number;
  readonly lodCount: number;
  private view: BatchView | undefined;
  private level = 0;

  constructor(
    private readonly group: DrawGroup,
    private readonly mirrored: boolean,
  ) {
    this.first = group.lod;
    this.lodCount = group.ranges ? group.ranges.length / 2 : 1;
  }

  /** The one whose turn it is. */
  get lod(): number {
    return this.first + this.level;
  }

  /** Before a draw: points the geometry at the LOD whose turn it is, and gives that LOD's copies. */
  select(view: BatchView): RunList {
    const { ranges, geometry } = this.group;
    if (!ranges) return this.listOf(view, 0);
    if (!this.view) this.level = this.find(view, 0) % this.lodCount;
    if (this.lodCount > 1) this.view = view;
    geometry.setDrawRange(ranges[this.level * 2], ranges[this.level * 2 + 1]);
    return this.listOf(view, this.level);
  }

  /** After a draw: returns whether another LOD follows. */
  readonly advance = (): boolean => {
    if (this.view) this.level = this.find(this.view, this.level + 1);
    if (this.level >= this.lodCount) this.view = undefined;
    return this.view !== undefined;
  };

  hasCopies(view: BatchView): boolean {
    return this.find(view, 0) < this.lodCount;
  }

  /** A small part has no triangles left at the coarse levels. */
  private find(view: BatchView, first: number): number {
    const { ranges } = this.group;
    let level = first;
    while (level < this.lodCount && (this.listOf(view, level).count === 0 || ranges?.[level * 2 + 1] === 0)) level++;
    return level;
  }

  private listOf(view: BatchView, level: number): RunList {
    return view.lists[listIndex(this.first + level, this.mirrored)];
  }
}
