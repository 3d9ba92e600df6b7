import type { HeapViews } from '../../shared/heap-views.js';
import type { BakedClip } from '../../shared/skeletal/baked-clips.js';
import { POSE_HEADER, rigOf } from '../../shared/skeletal/rig.js';
import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import { growCylinder, moveToFrame, reachCostOf, reachOfFrame } from './frame-bounds.js';
import { SkeletonPose } from './skeleton-pose.js';

/** Less than the gap between two floats, so it ends just before a key and passes no other. */
const JUST_BEFORE = 1 - 1e-9;

/** Fills `baked` with a frame for each of `times`. It yields after each, with the number of matrices that it took. */
export function* bakeClip(
  heap: HeapViews,
  model: Model,
  clip: ModelClip | undefined,
  times: readonly number[],
  baked: BakedClip,
): Generator<number, void> {
  const { frameFloats, palette } = rigOf(model);
  const pose = new SkeletonPose(model);
  // A file may have far more channels or parts than nodes.
  const cost = Math.max(model.nodes.length + palette.length, (clip?.channels.length ?? 0) / 4, 4 * reachCostOf(model));
  for (const [index, time] of times.entries()) {
    const { f32 } = heap;
    const frame = baked.pointer / 4 + index * frameFloats;
    f32[frame + POSE_HEADER.time] = time;
    pose.sample(clip, times[index + 1] === time ? time * JUST_BEFORE : time);
    pose.update().writeFrame(f32, frame);
    f32[frame + POSE_HEADER.reach] = reachOfFrame(model, f32, frame);
    baked.reach = Math.max(baked.reach, f32[frame + POSE_HEADER.reach]);
    if (time > times[index - 1]) baked.longestMove = Math.max(baked.longestMove, moveToFrame(model, f32, frame));
    growCylinder(model, f32, frame, baked);
    yield cost;
  }
}
