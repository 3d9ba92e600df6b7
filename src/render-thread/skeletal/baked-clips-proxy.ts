import {
  type BakedClip,
  type BakedClipsDescription,
  CLIP_ENTRY,
  REST_CLIP,
} from '../../shared/skeletal/baked-clips.js';
import { POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import { findModel } from '../assets/drawn-model.js';
import { RecordTexture } from '../backend/record-texture.js';
import { MIRRORED } from '../copies/copy-source.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import { type ClipCells, createCells, frameAt } from './clip-cells.js';
import { createRigGroups, type RigGroups } from './rig-groups.js';

export interface StoredClip extends BakedClip {
  cells: ClipCells;
  /** In the texture. */
  firstFrame: number;
}

/**
 * One texture of a model's baked frames. A table of its clips comes first, and then each clip's cells and frames.
 * A clip that is not there yet rests.
 */
export class BakedClipsProxy implements RenderProxy {
  readonly resource = true;
  readonly rig: RigGroups;
  readonly frames: RecordTexture;
  /** Over all frames. */
  readonly windings: Uint8Array;
  /** No vertex is further than this from the rig's `origin`. */
  reach = 0;
  /** Whether any frame turns a part inside out. */
  isEverMirrored = false;
  /** By their numbers. */
  readonly clips = new Map<number, StoredClip>();
  private readonly table: { f32: Float32Array };
  private readonly frameBytes: number;
  /** How much of the texture is in use, in frames. */
  private length: number;

  constructor(
    private readonly context: ProxyContext,
    { model, clipCount }: BakedClipsDescription,
  ) {
    this.rig = context.shared(createRigGroups, findModel(context, model));
    this.windings = this.rig.createWindings();
    this.frames = new RecordTexture(context.renderer, 'vec4');
    this.frameBytes = rigOf(this.rig.model.data).frameFloats * 4;
    this.table = { f32: new Float32Array(clipCount * CLIP_ENTRY.stride) };
    this.length = Math.ceil(this.table.f32.byteLength / this.frameBytes);
  }

  message(sent: BakedClip[]): void {
    const { clips, frames, frameBytes, table } = this;
    // All are sent again after a publication that found the heap full.
    const arrivals = sent.filter(({ clip }) => !clips.has(clip)).map((baked) => this.add(baked));
    const dropped = frames.reserve(this.length * frameBytes);
    for (const { pointer, frameCount, cells, firstFrame } of dropped ? clips.values() : arrivals) {
      const start = firstFrame * frameBytes;
      frames.write(cells, 0, cells.f32.byteLength, start - cells.f32.byteLength);
      frames.write(this.context.heap, pointer, frameCount * frameBytes, start);
    }
    for (let clip = 0, entry = 0; entry < table.f32.length; clip++, entry += CLIP_ENTRY.stride) {
      const { firstFrame, cells, duration, longestMove } = this.find(clip);
      table.f32[entry + CLIP_ENTRY.firstFrame] = firstFrame;
      table.f32[entry + CLIP_ENTRY.cellsPerSecond] = cells.cellsPerSecond;
      table.f32[entry + CLIP_ENTRY.duration] = duration;
      table.f32[entry + CLIP_ENTRY.longestMove] = longestMove;
    }
    frames.write(table, 0, table.f32.byteLength, 0);
  }

  /** Where in the heap's floats a frame lies that is at or a little before a time of a clip. */
  frameNear(clip: number, seconds: number, loops: boolean): number {
    const { pointer, duration, cells } = this.find(clip);
    const time = loops ? seconds - Math.floor(seconds / duration) * duration : seconds;
    return (pointer + frameAt(cells, time > 0 ? Math.min(time, duration) : 0) * this.frameBytes) / 4;
  }

  /** The rest pose is the first to arrive. */
  find(clip: number): StoredClip {
    return this.clips.get(clip) ?? (this.clips.get(REST_CLIP) as StoredClip);
  }

  dispose(): void {
    this.frames.dispose();
  }

  private add(baked: BakedClip): StoredClip {
    const { frameBytes } = this;
    const { heap } = this.context;
    const { clip, pointer, frameCount, reach } = baked;
    heap.cover(pointer + frameCount * frameBytes);
    const timeOf = (_: unknown, frame: number) => heap.f32[(pointer + frame * frameBytes) / 4 + POSE_HEADER.time];
    const cells = createCells(Array.from({ length: frameCount }, timeOf));
    const stored = { ...baked, cells, firstFrame: this.length + Math.ceil(cells.f32.byteLength / frameBytes) };
    this.length = stored.firstFrame + frameCount;
    this.reach = Math.max(this.reach, reach);
    this.rig.addWindings(this.windings, heap.f32, pointer / 4, frameCount);
    this.isEverMirrored = this.windings.some((windings) => windings & MIRRORED);
    this.clips.set(clip, stored);
    return stored;
  }
}
