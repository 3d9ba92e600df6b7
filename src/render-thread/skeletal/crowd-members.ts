import type { HeapViews } from '../../shared/heap-views.js';
import { isMirrored, placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { CLIP_CODE, MEMBER, MEMBER_SHAPE } from '../../shared/skeletal/crowd.js';
import { COPY_BOUNDS, CopyPage, type CopySource, MIRRORED, type Selection, UNMIRRORED } from '../copies/copy-source.js';
import { blendPackedRotation } from '../copies/packed-rotation.js';
import type { ViewVolume } from '../copies/view-volume.js';
import type { BakedClipsProxy } from './baked-clips-proxy.js';
import { EXPONENT_SHIFT, LONGEST_MOVES, type MemberRange } from './member-range.js';
import { MemberSelector } from './member-selector.js';

const pose = new Float64Array(POSE.stride);

/** The members of a crowd that show one entry of its mesh list. They are one page, which is never measured. */
export class CrowdMembers implements CopySource {
  readonly pages = [new CopyPage(0)];
  readonly selector: MemberSelector;

  constructor(
    private readonly heap: HeapViews,
    private readonly range: MemberRange,
    readonly clips: BakedClipsProxy,
    private readonly lodRadius: number,
  ) {
    this.pages[0].bounds = 'unknown';
    this.selector = new MemberSelector(heap, range, lodRadius);
  }

  /** Takes `count` members: those that `indices` lists from `first`, or with no list the crowd's first. */
  assign(first: number, count: number, indices?: Uint32Array): void {
    const [page] = this.pages;
    const { f32 } = this.heap;
    const { range } = this;
    page.first = first;
    page.count = count;
    page.indices = indices;
    // Only a record with a shape can be mirrored.
    page.windings = count > 0 && !range.shape ? UNMIRRORED : 0;
    for (let place = 0; range.shape && place < count; place++) {
      const scale = this.recordOf(page.indexAt(place)) + range.shape + MEMBER_SHAPE.scale;
      page.windings |= isMirrored(f32, scale) ? MIRRORED : UNMIRRORED;
    }
  }

  beforeSelect(volume: ViewVolume): void {
    this.selector.standIns?.clear(volume);
  }

  select(page: CopyPage, selection: Selection): boolean {
    const { reach, rig } = this.clips;
    return !this.range.shape && !rig.model.farOrigin && this.selector.select(page, selection, reach);
  }

  /** Each sphere holds its member in any clip, and all the way back to the last tick. So one selection serves a tick. */
  readBounds(page: CopyPage, start: number, count: number, step: number, bounds: Float64Array): number {
    const { f32, u32 } = this.heap;
    const { first, stride, shape } = this.range;
    const { lodRadius } = this;
    const { reach, rig } = this.clips;
    const { farOrigin } = rig.model;
    for (let read = 0, at = 0; read < count; read++, at += COPY_BOUNDS.stride) {
      const index = page.indexAt(start + read * step);
      const record = first + index * stride;
      // The size's step is the upper half of its word. The lower half, read with it, only adds a little.
      let size = Math.abs(f32[record + MEMBER.size]) + Math.abs(f32[record + MEMBER.steps]);
      let mirrored = 0;
      if (shape) {
        const scale = record + shape + MEMBER_SHAPE.scale;
        const stretch = LONGEST_MOVES[u32[record + shape + MEMBER_SHAPE.stretch] >>> EXPONENT_SHIFT];
        size *= Math.max(Math.abs(f32[scale]), Math.abs(f32[scale + 1]), Math.abs(f32[scale + 2])) + stretch;
        mirrored = Number(isMirrored(f32, scale));
      }
      bounds[at + SPHERE.x] = f32[record + MEMBER.position];
      bounds[at + SPHERE.y] = f32[record + MEMBER.position + 1];
      bounds[at + SPHERE.z] = f32[record + MEMBER.position + 2];
      if (farOrigin && this.readPose(index, pose)) placeSphere(farOrigin, pose, bounds, at);
      bounds[at + SPHERE.radius] = reach * size + LONGEST_MOVES[u32[record + MEMBER.displacement] >>> EXPONENT_SHIFT];
      bounds[at + COPY_BOUNDS.lodRadius] = lodRadius * size;
      bounds[at + COPY_BOUNDS.mirrored] = mirrored;
      bounds[at + COPY_BOUNDS.index] = index;
    }
    return count;
  }

  /** As of the newest tick. */
  readPose(index: number, target: Float64Array): boolean {
    const { f32, u32 } = this.heap;
    const { shape } = this.range;
    const record = this.recordOf(index);
    for (let axis = 0; axis < 3; axis++) {
      const factor = shape ? f32[record + shape + MEMBER_SHAPE.scale + axis] : 1;
      target[POSE.position + axis] = f32[record + MEMBER.position + axis];
      target[POSE.scale + axis] = f32[record + MEMBER.size] * factor;
    }
    blendPackedRotation(u32, record + MEMBER.lastRotation, record + MEMBER.rotation, 1, target);
    return true;
  }

  /** Where in the heap's floats a baked frame lies that is close to a member's pose. */
  frameOf(index: number): number {
    const { f32, u32 } = this.heap;
    const record = this.recordOf(index);
    const code = u32[record + MEMBER.clipCode];
    return this.clips.frameNear(code & CLIP_CODE.clipMask, f32[record + MEMBER.time], (code & CLIP_CODE.loops) !== 0);
  }

  private recordOf(index: number): number {
    return this.range.first + index * this.range.stride;
  }
}
