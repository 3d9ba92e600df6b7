import { type BakedClip, type BakedClipsDescription, CLIP_ENTRY } from '../../shared/skeletal/baked-clips.js';
import { POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import { findModel } from '../assets/drawn-model.js';
import { RecordTexture } from '../backend/record-texture.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import { createRigGroups, type RigGroups } from './rig-groups.js';

/** One texture of a model's baked frames. A table of its clips comes first, and a clip that is not there yet rests. */
export class BakedClipsProxy implements RenderProxy {
  readonly resource = true;
  readonly rig: RigGroups;
  readonly frames: RecordTexture;
  /** Over all frames. */
  readonly windings: Uint8Array;
  /** No vertex is further than this from the rig's `origin`. */
  reach = 0;
  /** In their order of arrival. */
  readonly clips: BakedClip[] = [];
  private readonly table: { f32: Float32Array; u32: Uint32Array };
  private readonly frameBytes: number;

  constructor(
    private readonly context: ProxyContext,
    { model, clipCount }: BakedClipsDescription,
  ) {
    this.rig = context.shared(createRigGroups, findModel(context, model));
    this.windings = this.rig.createWindings();
    this.frames = new RecordTexture(context.renderer, 'vec4');
    this.frameBytes = rigOf(this.rig.model.data).frameFloats * 4;
    const f32 = new Float32Array(clipCount * CLIP_ENTRY.stride);
    this.table = { f32, u32: new Uint32Array(f32.buffer) };
    // The rest pose is the first to arrive, so its two frames lie where every entry points at first.
    for (let entry = 0; entry < f32.length; entry += CLIP_ENTRY.stride) {
      f32[entry + CLIP_ENTRY.firstFrame] = this.firstFrame;
      f32[entry + CLIP_ENTRY.frameCount] = 2;
    }
  }

  message(sent: BakedClip[]): void {
    const { clips, frames, frameBytes, table } = this;
    const { heap } = this.context;
    // All are sent again after a publication that found the heap full.
    const known = new Set(clips.map(({ clip }) => clip));
    const arrivals = sent.filter(({ clip }) => !known.has(clip));
    clips.push(...arrivals);
    const dropped = frames.reserve(clips.reduce((sum, clip) => sum + clip.frameCount, this.firstFrame) * frameBytes);
    let firstFrame = this.firstFrame;
    for (const baked of clips) {
      const { clip, pointer, frameCount, duration, reach } = baked;
      const isNew = arrivals.includes(baked);
      heap.cover(pointer + frameCount * frameBytes);
      if (dropped || isNew) frames.write(heap, pointer, frameCount * frameBytes, firstFrame * frameBytes);
      if (isNew) this.rig.addWindings(this.windings, heap.f32, pointer / 4, frameCount);
      const entry = clip * CLIP_ENTRY.stride;
      table.f32[entry + CLIP_ENTRY.firstFrame] = firstFrame;
      table.f32[entry + CLIP_ENTRY.frameCount] = frameCount;
      table.f32[entry + CLIP_ENTRY.duration] = duration;
      this.reach = Math.max(this.reach, reach);
      firstFrame += frameCount;
    }
    frames.write(table, 0, table.f32.byteLength, 0);
  }

  /** Where in the heap's floats a frame lies that is at or a little before a time of a clip. */
  frameNear(clip: number, seconds: number, loops: boolean): number {
    const { pointer, frameCount, duration } = this.clips.find((baked) => baked.clip === clip) ?? this.clips[0];
    const share = seconds / duration;
    const cell = Math.floor((loops ? share - Math.floor(share) : share) * frameCount) || 0;
    const start = pointer + Math.min(Math.max(cell, 0), frameCount - 1) * this.frameBytes;
    return (pointer + this.context.heap.f32[start / 4 + POSE_HEADER.cellFrame] * this.frameBytes) / 4;
  }

  dispose(): void {
    this.frames.dispose();
  }

  private get firstFrame(): number {
    return Math.ceil(this.table.f32.byteLength / this.frameBytes);
  }
}
