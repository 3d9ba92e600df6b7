import { MATRIX_FLOATS, POSE_HEADER } from '../../shared/skeletal/rig.js';
import { mergeParts, surfaceAttributesOf } from './merge-parts.js';
import type { RigGroup } from './rig-groups.js';

/** A larger group gains nothing from sharing a draw, and merging copies its vertices. */
const MOST_VERTICES = 16_384;
/** A vertex names its joints in 16 bits. */
const MOST_MATRICES = 2 ** 16;

/** Makes one draw of the groups of a rig that share a material. All crowds of a model share the result. */
export class MergedGroups {
  /** By the first of the groups that went into each. */
  private readonly merged = new Map<RigGroup, RigGroup>();

  constructor(private readonly matrixCount: number) {}

  /** The parts of a material that `blends` stay apart, because they are ordered one by one. */
  of(groups: readonly RigGroup[], blends: readonly boolean[]): RigGroup[] {
    const sets = new Map<unknown, RigGroup[]>();
    for (const group of groups) {
      const { lod, material, draw, primitive } = group;
      const isAlone = blends[material] || !canMerge(group) || this.matrixCount > MOST_MATRICES;
      const key = isAlone ? group : `${lod} ${material} ${draw.mirrored} ${surfaceAttributesOf(primitive)}`;
      if (!sets.get(key)?.push(group)) sets.set(key, [group]);
    }
    return [...sets.values()].map((set) => (set.length > 1 ? this.merge(set) : set[0]));
  }

  dispose(): void {
    for (const { geometry } of this.merged.values()) geometry.dispose();
  }

  private merge(set: RigGroup[]): RigGroup {
    const [first] = set;
    const known = this.merged.get(first);
    if (known) return known;
    const parts = set.flatMap(({ primitive, skinned, draw, ranges }) =>
      Array.from({ length: draw.copies }, (_, copy) => {
        const firstMatrix = (draw.matrices - POSE_HEADER.stride) / MATRIX_FLOATS + copy;
        return { primitive, skinned, firstMatrix, ranges };
      }),
    );
    const { geometry, ranges } = mergeParts(parts);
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

function canMerge({ mode, morphs, primitive, partCount }: RigGroup): boolean {
  return mode === 'triangles' && !morphs && primitive.vertexCount * partCount <= MOST_VERTICES;
}
