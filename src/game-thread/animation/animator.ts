import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import { SkeletonPose } from './skeleton-pose.js';

/** More fades than this at once drop the oldest, which has next to no weight by then. */
const MOST_LAYERS = 8;

/** A clip that is playing, or the rest pose. */
export interface Layer {
  clip: ModelClip | undefined;
  time: number;
  speed: number;
  loop: boolean;
  /** Seconds that it takes to cover the layers below it. */
  fade: number;
  /** Seconds since it started. */
  elapsed: number;
}

/** Plays a model's clips. Each new one fades in over whatever was showing, fades under way included. */
export class Animator {
  private readonly layers: Layer[] = [{ clip: undefined, time: 0, speed: 1, loop: true, fade: 0, elapsed: 0 }];
  private readonly result: SkeletonPose;
  private incoming: SkeletonPose | undefined;
  private stale = true;

  constructor(model: Model) {
    this.result = new SkeletonPose(model);
  }

  get top(): Layer {
    return this.layers[this.layers.length - 1];
  }

  /** Whether the top clip has run into one of its ends, and stays there. */
  get finished(): boolean {
    const { clip, loop, time, speed } = this.top;
    return clip !== undefined && !loop && (speed < 0 ? time <= 0 : time >= clip.duration);
  }

  /** It is worked out when asked for, once for each change. */
  get pose(): SkeletonPose {
    const { layers, result } = this;
    if (!this.stale) return result;
    this.stale = false;
    result.sample(layers[0].clip, layers[0].time);
    for (let index = 1; index < layers.length; index++) {
      const { clip, time, elapsed, fade } = layers[index];
      this.incoming ??= new SkeletonPose(result.model);
      result.blend(this.incoming.sample(clip, time), elapsed / fade);
    }
    return result.update();
  }

  start(layer: Layer): void {
    if (layer.fade === 0) this.layers.length = 0;
    if (this.layers.push(layer) > MOST_LAYERS) this.layers.shift();
    this.seek(layer.time);
  }

  seek(time: number): void {
    this.top.time = fitTime(this.top.clip, this.top.loop, time);
    this.stale = true;
  }

  /** Returns whether the pose changed. */
  advance(dt: number): boolean {
    const { layers } = this;
    let changed = layers.length > 1;
    for (let index = layers.length - 1; index >= 0; index--) {
      const layer = layers[index];
      const time = fitTime(layer.clip, layer.loop, layer.time + dt * layer.speed);
      changed ||= time !== layer.time;
      layer.time = time;
      layer.elapsed += dt;
      if (index === 0 || layer.elapsed < layer.fade) continue;
      layers.splice(0, index);
      break;
    }
    this.stale ||= changed;
    return changed;
  }
}

/** Wraps a time into a clip that loops, and clamps it to one that does not. */
export function fitTime(clip: ModelClip | undefined, loop: boolean, time: number): number {
  if (!clip?.duration) return 0;
  return loop ? time - Math.floor(time / clip.duration) * clip.duration : Math.min(Math.max(time, 0), clip.duration);
}
