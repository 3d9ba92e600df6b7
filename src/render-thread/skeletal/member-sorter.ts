import type { ModelLod } from '../../shared/assets/model-data.js';
import type { HeapViews } from '../../shared/heap-views.js';
import { roundUp } from '../../shared/layout.js';
import { DISPLACEMENT } from '../../shared/packing.js';
import { ScratchSize } from '../../shared/particles/scratch-size.js';
import { MEMBER, MEMBER_SHAPE, type MemberLayout, meshOf } from '../../shared/skeletal/crowd.js';
import type { ViewVolume } from '../copies/view-volume.js';

/** What the sorter needs to know of one entry of the mesh list. */
export interface SortedMesh {
  lods: readonly ModelLod[];
  /** The radius that chooses its level of detail, and the one about its origin that no clip leaves. */
  radius: number;
  reach: number;
  margin: number;
  /** The number of its finest level among the levels of all the meshes. */
  firstLevel: number;
}

export interface MemberRange extends Pick<MemberLayout, 'stride' | 'shape'> {
  /** The first record's index in the heap's words. */
  first: number;
  count: number;
}

/** With this many in view and none out of it, culling would seldom leave out more than a few in a hundred. */
const SAMPLE_SIZE = 128;
const EXPONENT_SHIFT = 3 * DISPLACEMENT.mantissaBits;
/** By the exponent of a packed displacement, a length that it cannot pass. */
const LONGEST_MOVES = Float64Array.from(
  { length: 2 ** DISPLACEMENT.exponentBits },
  (_, exponent) => Math.sqrt(3) * 2 ** (exponent + DISPLACEMENT.leastExponent + 1),
);

/** Groups a crowd's members by mesh and level of detail, with those in view first in each group. */
export class MemberSorter {
  /** Indices of records. Its length is whole texels. */
  order = new Uint32Array(0);
  /** Where each group starts in the order. Level i has group 2i in view, and group 2i + 1 out of it. */
  starts = new Uint32Array(0);
  private readonly scratch = new ScratchSize();
  private groups = new Uint16Array(0);
  private readonly sample: MemberRange = { first: 0, count: SAMPLE_SIZE, stride: 0, shape: 0 };

  /** For a crowd of one level: whether it is large, and an even sample of it is all in view. It spoils the order. */
  seemsAllInView(
    heap: Pick<HeapViews, 'f32' | 'u32'>,
    { first, count, stride, shape }: MemberRange,
    meshes: readonly (SortedMesh | undefined)[],
    view: ViewVolume,
  ): boolean {
    const gap = Math.floor(count / SAMPLE_SIZE);
    if (gap < 4) return false;
    const { sample } = this;
    sample.first = first + ((count - 1 - gap * (SAMPLE_SIZE - 1)) >> 1) * stride;
    sample.stride = gap * stride;
    sample.shape = shape;
    this.sort(heap, sample, meshes, 1, view, true);
    return this.starts[1] === SAMPLE_SIZE;
  }

  /** With no `culling`, every member is in view. */
  sort(
    { f32, u32 }: Pick<HeapViews, 'f32' | 'u32'>,
    { first, count, stride, shape }: MemberRange,
    meshes: readonly (SortedMesh | undefined)[],
    levelCount: number,
    view: ViewVolume,
    culling: boolean,
  ): void {
    if (this.scratch.mustChange(this.order.length, count)) {
      this.order = new Uint32Array(roundUp(count * 1.5, 4));
      this.groups = new Uint16Array(this.order.length);
    }
    // The last group is never drawn. It takes the members of a mesh that is missing.
    const missing = levelCount * 2;
    if (this.starts.length !== missing + 1) this.starts = new Uint32Array(missing + 1);
    const { order, groups, starts } = this;
    const { position, displacement, size, steps, clipCode } = MEMBER;
    starts.fill(0);
    for (let index = 0, record = first; index < count; index++, record += stride) {
      const mesh = meshes[meshOf(u32[record + clipCode])];
      let group = missing;
      if (mesh) {
        const x = f32[record + position];
        const y = f32[record + position + 1];
        const z = f32[record + position + 2];
        // The sphere must hold the member all the way back to the last tick.
        // Read as one float, the steps are the size's, or a little more.
        let scale = Math.abs(f32[record + size]) + Math.abs(f32[record + steps]);
        if (shape) {
          const at = record + shape + MEMBER_SHAPE.scale;
          const stretch = LONGEST_MOVES[u32[record + shape + MEMBER_SHAPE.stretch] >>> EXPONENT_SHIFT];
          scale *= Math.max(Math.abs(f32[at]), Math.abs(f32[at + 1]), Math.abs(f32[at + 2])) + stretch;
        }
        const move = LONGEST_MOVES[u32[record + displacement] >>> EXPONENT_SHIFT];
        const seen = !culling || view.sees(x, y, z, mesh.reach * scale + move + mesh.margin);
        const lod = mesh.lods.length > 1 ? view.chooseLod(mesh.lods, view.distanceTo(x, y, z), mesh.radius * scale) : 0;
        group = (mesh.firstLevel + lod) * 2 + (seen ? 0 : 1);
      }
      groups[index] = group;
      starts[group]++;
    }
    for (let group = 1; group <= missing; group++) starts[group] += starts[group - 1];
    for (let index = count - 1; index >= 0; index--) order[--starts[groups[index]]] = index;
  }
}
