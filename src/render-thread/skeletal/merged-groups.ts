import { BufferAttribute, InstancedBufferGeometry } from 'three';
import { groupBy } from '../../shared/group-by.js';
import { MATRIX_FLOATS, POSE_HEADER } from '../../shared/skeletal/rig.js';
import { MAX_MERGED_VERTICES, mergeLevels, type PlacedLevels } from '../copies/merge-levels.js';
import type { RigGroup } from './rig-groups.js';

/** A vertex names its joints in 16 bits. */
const MAX_MATRICES = 2 ** 16;

/**
 * Makes one draw of the groups of a rig that share a material. Its vertices are skinned to the whole palette, and those
 * of a rigid part have all their weight on that part's matrix. All crowds of a model share the result.
 */
export class MergedGroups {
  /** By the first of the groups that went into each. */
  private readonly merged = new Map<RigGroup, RigGroup>();

  /** The parts of a material that `blends` stay apart, because they are ordered one by one. */
  of(groups: readonly RigGroup[], blends: readonly boolean[]): RigGroup[] {
    let room = MAX_MERGED_VERTICES;
    const sets = groupBy(groups, (group) => {
      const { lod, material, draw, primitive, partCount } = group;
      const vertices = primitive.vertexCount * partCount;
      if (!canMerge(group) || vertices > Math.min(room, MAX_MERGED_VERTICES / 8)) return group;
      room -= vertices;
      const names = Object.keys(primitive.attributes).filter((name) => !name.startsWith('skin'));
      return blends[material] ? group : `${lod} ${material} ${draw.mirrored} ${names.sort()}`;
    });
    return [...sets.values()].map((set) => (set.length > 1 ? this.merge(set) : set[0]));
  }

  dispose(): void {
    for (const { geometry } of this.merged.values()) geometry.dispose();
  }

  private merge(set: RigGroup[]): RigGroup {
    const [first] = set;
    const known = this.merged.get(first);
    if (known) return known;
    const parts = set.flatMap((group) => Array.from({ length: group.partCount }, (_, part) => skinPart(group, part)));
    const { geometry, ranges } = mergeLevels(parts);
    const group = {
      ...first,
      geometry,
      ranges: first.ranges && ranges,
      partCount: 1,
      skinned: true,
      draw: { ...first.draw, copies: 1, matrices: POSE_HEADER.stride },
      paletteRanges: [...new Set(set.flatMap(({ paletteRanges }) => paletteRanges))],
    };
    this.merged.set(first, group);
    return group;
  }
}

function canMerge(group: RigGroup): boolean {
  const { mode, morphs, skinned, primitive, partCount } = group;
  const joints = skinned ? (primitive.attributes.skinIndex ?? []) : [partCount - 1];
  const first = firstMatrixOf(group);
  return mode === 'triangles' && !morphs && joints.every((joint) => first + joint < MAX_MATRICES);
}

function firstMatrixOf({ draw }: RigGroup): number {
  return (draw.matrices - POSE_HEADER.stride) / MATRIX_FLOATS;
}

function skinPart(group: RigGroup, part: number): PlacedLevels {
  const { primitive, skinned, ranges = Int32Array.of(0, primitive.index.length) } = group;
  const { skinIndex, skinWeight } = skinned ? primitive.attributes : { skinIndex: undefined, skinWeight: undefined };
  const length = primitive.vertexCount * 4;
  const first = firstMatrixOf(group) + part;
  const joints = skinIndex?.map((joint) => first + joint) ?? new Uint16Array(length).fill(first);
  const weights = skinWeight ?? new Float32Array(length).map((_, at) => Number(at % 4 === 0));
  const geometry = new InstancedBufferGeometry().setIndex(group.geometry.index);
  geometry.attributes = {
    ...group.geometry.attributes,
    skinIndex: new BufferAttribute(joints, 4),
    skinWeight: new BufferAttribute(weights, 4),
  };
  return { geometry, ranges };
}
