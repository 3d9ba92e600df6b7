import type { RecordRange } from '../../../shared/handoff/transport.js';
import { SPHERE } from '../../../shared/meshes/sphere.js';
import type { GpuBatchDescription } from '../../../shared/particles/gpu/effect.js';
import type { MeshParticlesDescription } from '../../../shared/particles/mesh-particles.js';
import { BOTH_WINDINGS, CopyPage, MIRRORED, UNMIRRORED } from '../../copies/copy-source.js';
import type { Frame, ProxyContext } from '../../core/proxy.js';
import { MeshParticlesProxy } from '../mesh-particles-proxy.js';
import { GpuRecords, type HalfRule } from './gpu-records.js';

/**
 * Mesh particles whose records the CPU cannot read. They are culled and given a LOD as one. Where some are mirrored and
 * some not, each winding has a page of all slots, in which those of the other are left out.
 */
export class GpuMeshesProxy extends MeshParticlesProxy {
  private readonly gpu: GpuRecords;
  /** The first half holds those whose scale mirrors if their frame does, which leaves them unmirrored. */
  private readonly byWinding: HalfRule = (member, half) => half ^ Number(this.determinantOf(member) < 0);

  constructor(context: ProxyContext, batch: GpuBatchDescription<MeshParticlesDescription>) {
    const { recordWords, blends, mayMirror } = batch.drawn;
    const gpu = new GpuRecords(context, batch, {
      recordWords,
      sorted: blends.includes(true),
      solid: blends.includes(false),
    });
    super(gpu.context, batch.drawn, gpu.source);
    this.gpu = gpu;
    this.scaleWindings = mayMirror ? BOTH_WINDINGS : UNMIRRORED;
    this.pages.push(new CopyPage(0));
    gpu.drawWith(this);
  }

  override records(range: Readonly<RecordRange>): void {
    this.gpu.receiveFrames(range);
  }

  override update(frame: Readonly<Frame>): boolean {
    const waiting = this.gpu.update();
    return super.update(frame) || waiting;
  }

  /** Every copy is taken to be in the middle of the batch. */
  override readPose(_index: number, pose: Float64Array): boolean {
    pose.fill(0);
    return true;
  }

  override leaveFrame(_index: number, sphere: Float64Array, at: number): boolean {
    const { center, radius } = this.bounds.all;
    if (Number.isFinite(radius)) center.toArray(sphere, at + SPHERE.x);
    return false;
  }

  override beforeDraw(): void {
    this.gpu.arrange(this.context.camera);
  }

  override dispose(): void {
    super.dispose();
    this.gpu.dispose();
  }

  protected override setCount(count: number): void {
    this.pages[0].count = count;
  }

  protected override placePages(): void {
    super.placePages();
    const { gpu } = this;
    const [first, second] = this.pages;
    const isSplit = first.windings === BOTH_WINDINGS;
    gpu.halves = isSplit ? this.byWinding : undefined;
    if (isSplit) first.windings = UNMIRRORED;
    first.unreadable = second.unreadable = true;
    first.spread = first.reach += gpu.margin;
    first.greatestLodRadius = gpu.reach;
    if (gpu.margin === Infinity) first.bounds = 'unknown';
    second.windings = isSplit ? MIRRORED : 0;
    second.first = second.count = first.count;
    second.bounds = first.bounds;
    second.spread = second.reach = first.reach;
    second.greatestLodRadius = gpu.reach;
    second.centre.copy(first.centre);
  }
}
