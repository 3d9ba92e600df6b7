import type { Vector3, WebGLRenderer } from 'three';
import { DirtyPages } from '../../shared/dirty-pages.js';
import type { HeapViews } from '../../shared/heap-views.js';
import { defineLayout } from '../../shared/layout.js';
import { placeSphere, SPHERE } from '../../shared/meshes/sphere.js';
import { POSE } from '../../shared/pose.js';
import { blendMotion } from '../../shared/pose-blend.js';
import { POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import { POSED_MESH } from '../../shared/skeletal/skeletal-mesh.js';
import type { DrawnModel } from '../assets/drawn-model.js';
import { RecordTexture } from '../backend/record-texture.js';

/** In floats: what a shader reads of a mesh, beside its frame. The position counts from the anchor. */
export const MESH_TEXELS = defineLayout({ position: 3, seed: 1, quaternion: 4, scale: 3, unused: 1, color: 4 });

/** One upload costs about as much as this many floats more in another. */
const BRIDGED_FLOATS = 2048;

const pose = new Float64Array(POSE.stride);
const placed = new Float64Array(SPHERE.stride);

/**
 * A row for each mesh of a batch: where it is, and its palette. Both are blended between ticks here, once for each
 * mesh, so that a vertex fetches one palette and not two. Only the rows that changed are uploaded.
 */
export class PoseTable {
  readonly frames: RecordTexture;
  readonly meshes: RecordTexture;
  readonly frameFloats: number;
  /** The frames, under the name that a poser reads the heap's by. */
  f32 = new Float32Array(0);
  /** A `POSE` for each row, whose position is that of the model's origin. */
  poses = new Float64Array(0);
  private records = new Float32Array(0);
  private capacity = 0;
  private readonly dirty = new DirtyPages();
  private readonly anchor = [NaN, NaN, NaN];

  constructor(
    renderer: WebGLRenderer,
    private readonly model: DrawnModel,
  ) {
    this.frames = new RecordTexture(renderer, 'vec4');
    this.meshes = new RecordTexture(renderer, 'vec4');
    this.frameFloats = rigOf(model.data).frameFloats;
  }

  /** Makes room for `count` rows, and gives back what is far too much. */
  reserve(count: number): void {
    if (count <= this.capacity && count * 4 >= this.capacity - 16) return;
    const capacity = Math.ceil(count * 1.25);
    const resized = <Values extends Float32Array | Float64Array>(from: Values, to: Values) => {
      to.set(from.subarray(0, to.length));
      return to;
    };
    this.frames.reserve(capacity * this.frameFloats * 4);
    this.meshes.reserve(capacity * MESH_TEXELS.stride * 4);
    this.f32 = resized(this.f32, new Float32Array(capacity * this.frameFloats));
    this.poses = resized(this.poses, new Float64Array(capacity * POSE.stride));
    this.records = resized(this.records, new Float32Array(capacity * MESH_TEXELS.stride));
    this.capacity = capacity;
    this.anchor.fill(NaN);
  }

  /** Fills a row from the `POSED_MESH` record at `record`, a share `blend` of the way from its first frame to its last. */
  write(row: number, { f32: source, f64 }: HeapViews, record: number, frameCount: number, blend: number): void {
    const { f32, poses, records, frameFloats } = this;
    const { farOrigin } = this.model;
    blendMotion(f64, record + POSED_MESH.motion, blend, pose);
    if (farOrigin) {
      placeSphere(farOrigin, pose, placed);
      for (let axis = 0; axis < 3; axis++) pose[POSE.position + axis] = placed[SPHERE.x + axis];
    }
    for (let field = 0; field < POSE.stride; field++) poses[row * POSE.stride + field] = pose[field];
    const texels = row * MESH_TEXELS.stride;
    for (let part = 0; part < 4; part++) {
      records[texels + MESH_TEXELS.quaternion + part] = pose[POSE.quaternion + part];
      records[texels + MESH_TEXELS.color + part] = f64[record + POSED_MESH.color + part];
      if (part < 3) records[texels + MESH_TEXELS.scale + part] = pose[POSE.scale + part];
    }
    records[texels + MESH_TEXELS.seed] = f64[record + POSED_MESH.seed];

    const older = (record + POSED_MESH.stride) * 2;
    const newer = older + (frameCount - 1) * frameFloats;
    const frame = row * frameFloats;
    if (blend === 1) copyTexels(source, newer, f32, frame, frameFloats);
    else blendTexels(source, older, newer, blend, f32, frame, frameFloats);
    this.dirty.mark(row);
  }

  /** No vertex is further than this from the model's origin, before the mesh's scale. */
  reachOf(row: number): number {
    return this.f32[row * this.frameFloats + POSE_HEADER.reach];
  }

  /** Uploads what has changed. A new anchor changes every row. */
  flush(anchor: Vector3): void {
    const { dirty } = this;
    if (anchor.x !== this.anchor[0] || anchor.y !== this.anchor[1] || anchor.z !== this.anchor[2]) {
      anchor.toArray(this.anchor);
      for (let row = 0; row < this.capacity; row++) dirty.mark(row);
    }
    dirty.takeRuns(this.upload, Math.floor(BRIDGED_FLOATS / this.frameFloats));
  }

  dispose(): void {
    this.frames.dispose();
    this.meshes.dispose();
  }

  private readonly upload = (first: number, last: number): void => {
    const { records, poses, anchor, frameFloats } = this;
    // A row may have gone since it was written.
    const end = Math.min(last, this.capacity);
    if (first >= end) return;
    for (let row = first; row < end; row++) {
      for (let axis = 0; axis < 3; axis++) {
        const position = poses[row * POSE.stride + POSE.position + axis];
        records[row * MESH_TEXELS.stride + MESH_TEXELS.position + axis] = position - anchor[axis];
      }
    }
    const recordBytes = MESH_TEXELS.stride * 4;
    this.meshes.write({ f32: records }, first * recordBytes, (end - first) * recordBytes, first * recordBytes);
    this.frames.write(this, first * frameFloats * 4, (end - first) * frameFloats * 4, first * frameFloats * 4);
  };
}

// These take a texel in each turn, since a loop's own checks cost more than one float does.

function copyTexels(source: Float32Array, from: number, target: Float32Array, first: number, count: number): void {
  for (let at = first | 0, next = from | 0, end = (first + count) | 0; at < end; at += 4, next += 4) {
    target[at] = source[next];
    target[at + 1] = source[next + 1];
    target[at + 2] = source[next + 2];
    target[at + 3] = source[next + 3];
  }
}

function blendTexels(
  source: Float32Array,
  older: number,
  newer: number,
  blend: number,
  target: Float32Array,
  first: number,
  count: number,
): void {
  for (
    let at = first | 0, from = older | 0, to = newer | 0, end = (first + count) | 0;
    at < end;
    at += 4, from += 4, to += 4
  ) {
    const x = source[from];
    const y = source[from + 1];
    const z = source[from + 2];
    const w = source[from + 3];
    target[at] = x + (source[to] - x) * blend;
    target[at + 1] = y + (source[to + 1] - y) * blend;
    target[at + 2] = z + (source[to + 2] - z) * blend;
    target[at + 3] = w + (source[to + 3] - w) * blend;
  }
}
