import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import { ClipSampler } from './clip-sampler.js';
import { NodePose } from './node-pose.js';
import { writeFrame } from './write-frame.js';

/** A model's nodes and morph weights at one moment. Sample or blend it, then `update` it. */
export class SkeletonPose extends NodePose {
  private readonly sampler: ClipSampler;

  /** @internal */
  constructor(readonly model: Model) {
    super(model);
    this.sampler = ClipSampler.of(model);
  }

  /**
   * Takes the pose that `clip` has at `time`. What it does not animate is at rest, as is everything with no clip.
   * @internal
   */
  sample(clip: ModelClip | undefined, time: number): this {
    this.values.set(this.layout.rest);
    if (clip) this.sampler.write(this.values, clip, time);
    return this;
  }

  /** @internal Moves a `share` of the way to another sampled pose of the same model, joint by joint. */
  blend(goal: SkeletonPose, share: number): this {
    this.sampler.mix(this.values, goal.values, share);
    return this;
  }

  /** @internal Moves the finished matrices and weights a `share` of the way to another pose's, number by number. */
  mix(goal: SkeletonPose, share: number): this {
    const { matrices } = this;
    for (let index = 0; index < matrices.length; index++) {
      matrices[index] += (goal.matrices[index] - matrices[index]) * share;
    }
    return this.blend(goal, share);
  }

  /** @internal Writes the palette and the weights of the frame that starts at `frame`, but not its header. */
  writeFrame(target: Float32Array, frame: number): void {
    writeFrame(this.model, this, target, frame);
  }
}
