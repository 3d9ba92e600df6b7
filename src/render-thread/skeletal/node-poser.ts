import type { ModelPart } from '../../shared/assets/model-data.js';
import { MATRIX_FLOATS, POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import { HIDDEN_NODE, type PosedBatchDescription } from '../../shared/skeletal/skeletal-mesh.js';
import type { ModelLevels } from '../assets/levels/model-levels.js';
import type { PoseTable } from './pose-table.js';
import { posedFactory } from './posed-factory.js';
import type { RigGroup } from './rig-groups.js';
import { type RigFrames, RigPoser } from './rig-poser.js';

/** Poses meshes from a `PoseTable`. It leaves out the parts of hidden nodes, and gives others their nodes' materials. */
export class NodePoser extends RigPoser {
  override readonly groups: readonly RigGroup[];
  private readonly slots: Map<number, number>;
  private levels: readonly RigGroup[] | undefined;
  private partsByKey: Map<string, ModelPart> | undefined;

  constructor(
    table: PoseTable,
    frames: RigFrames,
    private readonly description: PosedBatchDescription,
  ) {
    super(table, frames, (row) => row * table.frameFloats);
    this.slots = new Map(description.nodeSlots);
    this.groups = frames.rig.groups.flatMap((group) => this.split(group));
  }

  override levelGroups(levels: ModelLevels): readonly RigGroup[] {
    this.levels ??= super.levelGroups(levels).flatMap((group) => this.split(group));
    return this.levels;
  }

  /** A group for each run of its parts that are drawn alike. Their matrices and their paint still follow one another. */
  private split(group: RigGroup): RigGroup[] {
    const { draw, partCount } = group;
    const factory = posedFactory(this.description.factory, group.morphs !== undefined);
    const { palette } = rigOf(this.model.data);
    const firstEntry = (draw.matrices - POSE_HEADER.stride) / MATRIX_FLOATS;
    const nodeOf = (part: number) => (part === 0 ? draw.part.node : palette[firstEntry + part].node);
    const slotOf = (part: number) => this.slots.get(nodeOf(part)) ?? group.material;
    const runs: RigGroup[] = [];
    for (let first = 0, end = 1; first < partCount; first = end++) {
      const material = slotOf(first);
      while (end < partCount && slotOf(end) === material) end++;
      if (material === HIDDEN_NODE) continue;
      const part = first === 0 ? group.firstPart : this.findPart(group, nodeOf(first));
      const own = { ...draw, part, copies: end - first, matrices: draw.matrices + first * MATRIX_FLOATS };
      runs.push({ ...group, factory, material, firstPart: part, partCount: own.copies, draw: own });
    }
    return runs;
  }

  /** The one of a group's parts that belongs to `node`. */
  private findPart({ lod, firstPart }: RigGroup, node: number): ModelPart {
    const { lods } = this.model.data;
    const keyOf = (level: number, owner: number, { primitive, material }: ModelPart) =>
      `${level} ${owner} ${primitive} ${material}`;
    this.partsByKey ??= new Map(
      lods.flatMap(({ parts }, level) => parts.map((part) => [keyOf(level, part.node, part), part] as const)),
    );
    // Generated levels have the parts of LOD 0.
    return this.partsByKey.get(keyOf(lod < lods.length ? lod : 0, node, firstPart)) as ModelPart;
  }
}
