import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { CLIP_CODE, MEMBER, MEMBER_FADE, MEMBER_SHAPE, meshOf } from '../../../shared/skeletal/crowd.js';
import { fitTime } from '../../animation/sample-channel.js';
import { SkeletonPose } from '../../animation/skeleton-pose.js';
import type { ModelClip } from '../../assets/clip.js';
import type { Model } from '../../assets/model.js';
import type { RayQuery } from '../../raycast/ray-query.js';
import { raycastModel } from '../../raycast/raycast-model.js';
import type { CrowdBatch } from './crowd-batch.js';
import type { ResolvedMesh } from './mesh-table.js';
import { NO_SLOT } from './slot-pool.js';

const box = new Box3();
const frame = new Matrix4();
const matrix = new Matrix4();
const position = new Vector3();
const rotation = new Quaternion();
const scale = new Vector3();
const posesByModel = new WeakMap<Model, [shown: SkeletonPose, fading: SkeletonPose]>();

/** Reads the holders' records back, so that sockets and rays meet exactly what is drawn. */
export class MemberReader {
  constructor(private readonly batch: CrowdBatch) {}

  clipCodeOf(slot: number): number {
    return this.heap.u32[this.recordOf(slot) + MEMBER.clipCode];
  }

  resolvedMeshOf(slot: number): ResolvedMesh {
    return this.batch.meshTable.entries[meshOf(this.clipCodeOf(slot))] as ResolvedMesh;
  }

  /** The holder's clip, and its time in it. */
  playbackOf(
    slot: number,
    clipCode = this.clipCodeOf(slot),
    offset = 0,
  ): { clip: ModelClip | undefined; time: number } {
    const clip = this.resolvedMeshOf(slot).model.clips[(clipCode & CLIP_CODE.clipMask) - 1];
    const time = this.heap.f32[this.recordOf(slot) + MEMBER.time] + offset;
    return { clip, time: fitTime(clip, (clipCode & CLIP_CODE.loops) !== 0, time) };
  }

  /** From the holder's model to the world. */
  matrixOf(slot: number, target: Matrix4): Matrix4 {
    this.batch.emitter.getFrameMatrix(frame);
    return this.readPlace(slot, target);
  }

  /** Valid until the next call. A fade mixes the matrices themselves, as the shader does. */
  poseOf(slot: number): SkeletonPose {
    const { model } = this.resolvedMeshOf(slot);
    const poses = posesByModel.get(model) ?? [new SkeletonPose(model), new SkeletonPose(model)];
    posesByModel.set(model, poses);
    const [shown, fading] = poses;
    const { clip, time } = this.playbackOf(slot);
    shown.sample(clip, time).update();
    const { f32, u32 } = this.heap;
    const { records, settings } = this.batch;
    const fade = this.recordOf(slot) + records.layout.fade;
    const share = records.layout.fade && 1 - f32[fade + MEMBER_FADE.elapsed] / settings.crossFade;
    if (!(share > 0)) return shown;
    const old = this.playbackOf(slot, u32[fade + MEMBER_FADE.clipCode], f32[fade + MEMBER_FADE.timeOffset]);
    return shown.mix(fading.sample(old.clip, old.time).update(), share);
  }

  raycast(query: RayQuery): void {
    const { emitter, assigner, meshTable, boundedReach } = this.batch;
    if (assigner.pool.held === 0 || !query.accepts(emitter.system)) return;
    box.min.fromArray(emitter.bounds);
    box.max.fromArray(emitter.bounds, 3);
    box.applyMatrix4(emitter.getFrameMatrix(frame));
    const misses = !query.ray.intersectsBox(box) || box.distanceToPoint(query.ray.origin) > query.far;
    // A clip or a mesh that came after the kernel ran may reach out of the bounds.
    if (misses && meshTable.reach <= boundedReach) return;
    const frameScale = frame.getMaxScaleOnAxis();
    for (let slot = 0, left = assigner.pool.held; left > 0; slot++) {
      if (assigner.indices[slot] === NO_SLOT) continue;
      left--;
      const { model, clips, materials } = this.resolvedMeshOf(slot);
      this.readPositionAndScale(this.recordOf(slot));
      const radius = clips.reach * frameScale * Math.max(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
      const { x, y, z } = position.applyMatrix4(frame);
      if (!query.reachesSphere(x, y, z, radius)) continue;
      this.readPlace(slot, matrix);
      const id = assigner.ids[slot];
      raycastModel(query, { model, matrix, component: emitter.system, id, pose: this.poseOf(slot), materials });
    }
  }

  private get heap() {
    return this.batch.emitter.link.heap;
  }

  private recordOf(slot: number): number {
    const { records, places } = this.batch;
    return records.start + places[slot] * records.layout.stride;
  }

  private readPositionAndScale(record: number): void {
    const { f32 } = this.heap;
    const { shape } = this.batch.records.layout;
    position.fromArray(f32, record + MEMBER.position);
    if (shape) scale.fromArray(f32, record + shape + MEMBER_SHAPE.scale);
    else scale.setScalar(1);
    scale.multiplyScalar(f32[record + MEMBER.size]);
  }

  private readPlace(slot: number, target: Matrix4): Matrix4 {
    const record = this.recordOf(slot);
    const xy = this.heap.u32[record + MEMBER.rotation];
    const zw = this.heap.u32[record + MEMBER.rotation + 1];
    rotation.set((xy << 16) >> 16, xy >> 16, (zw << 16) >> 16, zw >> 16).normalize();
    this.readPositionAndScale(record);
    return target.compose(position, rotation, scale).premultiply(frame);
  }
}
