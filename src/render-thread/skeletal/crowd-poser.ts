import type { HeapViews } from '../../shared/heap-views.js';
import type { ModelLevels } from '../assets/levels/model-levels.js';
import { CROWD_FACTORY, FULL_CROWD_FACTORY } from './crowd-factory.js';
import type { CrowdMembers } from './crowd-members.js';
import type { RigGroup } from './rig-groups.js';
import { RigPoser } from './rig-poser.js';

/** Poses a crowd's members by baked frames, in as few draws as its materials allow, each with the least shader that serves. */
export class CrowdPoser extends RigPoser {
  override readonly groups: readonly RigGroup[];
  private levels: readonly RigGroup[] | undefined;

  constructor(
    heap: HeapViews,
    private readonly members: CrowdMembers,
    private readonly blends: readonly boolean[],
    private readonly shaped: boolean,
  ) {
    super(heap, members.clips, (index) => members.frameOf(index));
    this.groups = this.forCrowd(members.clips.rig.groups);
  }

  override levelGroups(levels: ModelLevels): readonly RigGroup[] {
    this.levels ??= this.forCrowd(super.levelGroups(levels));
    return this.levels;
  }

  private forCrowd(groups: readonly RigGroup[]): RigGroup[] {
    const { members, blends, shaped } = this;
    return members.clips.rig.merged
      .of(groups, blends)
      .map((group) => ({ ...group, factory: shaped || group.morphs ? FULL_CROWD_FACTORY : CROWD_FACTORY }));
  }
}
