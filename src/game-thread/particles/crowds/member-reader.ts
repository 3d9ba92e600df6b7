import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { DISPLACEMENT } from '../../../shared/packing.js';
import { REST_CLIP } from '../../../shared/skeletal/baked-clips.js';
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

/** Reads the holders' records back, so that sockets and rays meet exactly what is drawn. A record is given by its first word. */
export class MemberReader {
  constructor(private readonly batch: CrowdBatch) {}

  /** As the last assignment of the pool left it. */
  recordOf(slot: number): number {
    const { places, placesStart, records } = this.batch;
    return placesStart + places[slot] * records.layout.stride;
  }

  /** What the kernel has just written for the particle at `index`. */
  recordAt(index: number): number {
    const { records } = this.batch;
    return records.start + index * records.layout.stride;
  }

  clipCodeOf(record: number): number {
    return this.heap.u32[record + MEMBER.clipCode] & CLIP_CODE.mask;
  }

  resolvedMeshOf(record: number): ResolvedMesh {
    return this.batch.meshTable.entries[meshOf(this.clipCodeOf(record))] as ResolvedMesh;
  }

  /** None at rest. */
  clipOf(record: number, clipCode = this.clipCodeOf(record)): ModelClip | undefined {
    const number = clipCode & CLIP_CODE.clipMask;
    return number === REST_CLIP ? undefined : this.resolvedMeshOf(record).model.clips[number - 1];
  }

  /** It goes on past the clip's end. */
  animationTimeOf(record: number): number {
    return this.heap.f32[record + MEMBER.time];
  }

  /** Seconds into the clip. */
  timeOf(record: number, clipCode = this.clipCodeOf(record), offset = 0): number {
    const loops = (clipCode & CLIP_CODE.loops) !== 0;
    return fitTime(this.clipOf(record, clipCode), loops, this.animationTimeOf(record) + offset);
  }

  /** The share of the pose that the former clip still has. */
  fadingShareOf(record: number): number {
    const { fade } = this.batch.records.layout;
    return fade && Math.max(1 - this.heap.f32[record + fade + MEMBER_FADE.elapsed] / this.batch.settings.crossFade, 0);
  }

  /** From the holder's model to the emitter's frame. */
  placeOf(record: number, target: Matrix4): Matrix4 {
    const xy = this.heap.u32[record + MEMBER.rotation];
    const zw = this.heap.u32[record + MEMBER.rotation + 1];
    rotation.set((xy << 16) >> 16, xy >> 16, (zw << 16) >> 16, zw >> 16).normalize();
    this.readPositionAndScale(record);
    return target.compose(position, rotation, scale);
  }

  /** From the holder's model to the world. */
  matrixOf(record: number, target: Matrix4): Matrix4 {
    return this.placeOf(record, target).premultiply(this.batch.getFrameMatrix(frame));
  }

  /** The move that the renderer shows between the last tick and this one. */
  displacementOf(record: number, target: Vector3): Vector3 {
    const { mantissaBits, leastExponent } = DISPLACEMENT;
    const word = this.heap.u32[record + MEMBER.displacement];
    const shift = 32 - mantissaBits;
    target.set(
      (word << shift) >> shift,
      (word << (shift - mantissaBits)) >> shift,
      (word << (shift - 2 * mantissaBits)) >> shift,
    );
    return target.multiplyScalar(2 ** ((word >>> (3 * mantissaBits)) + leastExponent + 2 - mantissaBits));
  }

  /** Valid until the next call. A fade mixes the matrices themselves, as the shader does. */
  poseOf(record: number): SkeletonPose {
    const { model } = this.resolvedMeshOf(record);
    const poses = posesByModel.get(model) ?? [new SkeletonPose(model), new SkeletonPose(model)];
    posesByModel.set(model, poses);
    const [shown, fading] = poses;
    shown.sample(this.clipOf(record), this.timeOf(record)).update();
    const share = this.fadingShareOf(record);
    if (!(share > 0)) return shown;
    const { f32, u32 } = this.heap;
    const fade = record + this.batch.records.layout.fade;
    const old = u32[fade + MEMBER_FADE.clipCode];
    const time = this.timeOf(record, old, f32[fade + MEMBER_FADE.timeOffset]);
    return shown.mix(fading.sample(this.clipOf(record, old), time).update(), share);
  }

  raycast(query: RayQuery): void {
    const { emitter, assigner, meshTable, boundedReach, isAssigned } = this.batch;
    if (assigner.pool.held === 0 || !query.accepts(emitter.system)) return;
    box.min.fromArray(emitter.bounds);
    box.max.fromArray(emitter.bounds, 3);
    box.applyMatrix4(this.batch.getFrameMatrix(frame));
    const misses = !query.ray.intersectsBox(box) || box.distanceToPoint(query.ray.origin) > query.far;
    // A clip or a mesh that came after the kernel ran may reach out of the bounds, and so may the last tick's records.
    if (misses && isAssigned && meshTable.reach <= boundedReach) return;
    const frameScale = frame.getMaxScaleOnAxis();
    for (let slot = 0, left = assigner.pool.held; left > 0; slot++) {
      if (assigner.indices[slot] === NO_SLOT) continue;
      left--;
      const record = this.recordOf(slot);
      const { model, clips, materials } = this.resolvedMeshOf(record);
      this.readPositionAndScale(record);
      const radius = clips.reach * frameScale * Math.max(Math.abs(scale.x), Math.abs(scale.y), Math.abs(scale.z));
      const { x, y, z } = position.applyMatrix4(frame);
      if (!query.reachesSphere(x, y, z, radius)) continue;
      this.placeOf(record, matrix).premultiply(frame);
      const id = assigner.ids[slot];
      raycastModel(query, { model, matrix, component: emitter.system, id, pose: this.poseOf(record), materials });
    }
  }

  private get heap() {
    return this.batch.emitter.link.heap;
  }

  private readPositionAndScale(record: number): void {
    const { f32 } = this.heap;
    const { shape } = this.batch.records.layout;
    position.fromArray(f32, record + MEMBER.position);
    if (shape) scale.fromArray(f32, record + shape + MEMBER_SHAPE.scale);
    else scale.setScalar(1);
    scale.multiplyScalar(f32[record + MEMBER.size]);
  }
}
