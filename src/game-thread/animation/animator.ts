import { checkBoolean, checkNames, checkNumber, NOT_NEGATIVE, withDefaults } from '../../shared/check.js';
import { Listeners } from '../../shared/listeners.js';
import type { ModelClip } from '../assets/clip.js';
import type { Model } from '../assets/model.js';
import type { Component } from '../core/component.js';
import { fitTime } from './sample-channel.js';
import { SkeletonPose } from './skeleton-pose.js';

export interface PlayOptions {
  /** A clip that does not loop holds its last pose. */
  loop?: boolean;
  /** Below 0 it plays backward. */
  speed?: number;
  /** Where to start, in seconds. By default at the beginning, or at the end if it plays backward. */
  time?: number;
  /** Seconds over which it takes over from what is showing. */
  fade?: number;
}

export const PLAY_DEFAULTS = { loop: true, speed: 1, fade: 0 } as const;

/** More fades than this at once drop the oldest, which has next to no weight by then. */
const MOST_ACTIONS = 8;

/** A clip that is playing, or the rest pose. */
interface Action extends Required<PlayOptions> {
  clip: ModelClip | undefined;
  /** Seconds since it started. */
  elapsed: number;
}

/**
 * Plays a model's clips. Each new one fades in over whatever was showing, fades under way included. It takes part in
 * the ticks of its owner's world only while its pose is changing. `SkeletalMesh` documents the playback members.
 */
export class Animator {
  private readonly actions: Action[] = [restAction(0)];
  private readonly listeners = new Listeners();
  private incoming: SkeletonPose | undefined;
  private stopTicking: (() => void) | undefined;
  /** Whether the newest clip was finished at the last tick. */
  private wasFinished = false;

  /** `onPoseChange` is told whether the pose jumped, and so must not be interpolated. */
  constructor(
    private readonly model: Model,
    private readonly owner: Component,
    private readonly onPoseChange: (jumped: boolean) => void,
  ) {}

  get clip(): string | undefined {
    return this.newest.clip?.name;
  }

  get time(): number {
    return this.newest.time;
  }

  get speed(): number {
    return this.newest.speed;
  }

  set speed(speed: number) {
    this.newest.speed = checkNumber('speed', speed);
    this.wake();
  }

  get loop(): boolean {
    return this.newest.loop;
  }

  set loop(loop: boolean) {
    this.newest.loop = checkBoolean('loop', loop);
    this.wake();
  }

  get finished(): boolean {
    const { clip, loop, time, speed } = this.newest;
    return clip !== undefined && !loop && (speed < 0 ? time <= 0 : time >= clip.duration);
  }

  play(clip: string | number, options: PlayOptions): void {
    const source = this.model.clips[this.model.clipIndex(clip)];
    const { loop, speed, fade, time } = withDefaults('play()', options, PLAY_DEFAULTS, ['time']);
    this.start({
      clip: source,
      loop: checkBoolean('loop', loop),
      speed: checkNumber('speed', speed),
      fade: checkNumber('fade', fade, NOT_NEGATIVE),
      time: checkNumber('time', time ?? (speed < 0 ? source.duration : 0)),
      elapsed: 0,
    });
  }

  crossFade(clip: string | number, seconds: number, options: Omit<PlayOptions, 'fade'>): void {
    checkNumber('the seconds of a cross-fade', seconds, NOT_NEGATIVE);
    checkNames('crossFade()', options, ['speed', 'loop', 'time']);
    if (this.model.clips[this.model.clipIndex(clip)] !== this.newest.clip) {
      this.play(clip, { ...options, fade: seconds });
      return;
    }
    const { speed = this.speed, loop = this.loop } = options;
    checkNumber('speed', speed);
    if (loop !== this.loop) this.loop = loop;
    if (speed !== this.speed) this.speed = speed;
  }

  stop(fade: number): void {
    this.start(restAction(checkNumber('fade', fade, NOT_NEGATIVE)));
  }

  seek(seconds: number): void {
    this.setTime(checkNumber('the time to seek', seconds), true);
  }

  onFinish(callback: (clip: string) => void): () => void {
    return this.listeners.add('finish', callback);
  }

  /** Call it when the owner enters a world. */
  resume(): void {
    this.stopTicking = undefined;
    this.wake();
  }

  /** Writes each node's pose in its parent's space to `target`, which is yet to be updated. */
  sample(target: SkeletonPose): SkeletonPose {
    const { actions } = this;
    target.sample(actions[0].clip, actions[0].time);
    for (let index = 1; index < actions.length; index++) {
      const { clip, time, elapsed, fade } = actions[index];
      this.incoming ??= new SkeletonPose(this.model);
      target.blend(this.incoming.sample(clip, time), elapsed / fade);
    }
    return target;
  }

  private get newest(): Action {
    return this.actions[this.actions.length - 1];
  }

  private start(action: Action): void {
    if (action.fade === 0) this.actions.length = 0;
    if (this.actions.length === MOST_ACTIONS) this.actions.shift();
    this.actions.push(action);
    this.wasFinished = false;
    this.setTime(action.time, action.fade === 0);
  }

  private setTime(time: number, jumped: boolean): void {
    this.newest.time = fitTime(this.newest.clip, this.newest.loop, time);
    this.wake();
    this.onPoseChange(jumped);
  }

  private wake(): void {
    this.stopTicking ??= this.owner.link?.on('simulate', (dt) => this.tick(dt));
  }

  private tick(dt: number): void {
    const wasFinished = this.wasFinished && this.finished;
    if (this.advance(dt)) {
      this.onPoseChange(false);
    } else {
      this.stopTicking?.();
      this.stopTicking = undefined;
    }
    this.wasFinished = this.finished;
    if (wasFinished || !this.finished) return;
    const thrown: unknown[] = [];
    this.listeners.call('finish', this.clip, (error) => thrown.push(error));
    if (thrown.length > 0) throw thrown[0];
  }

  /** Returns whether the pose changed. */
  private advance(dt: number): boolean {
    const { actions } = this;
    let changed = actions.length > 1;
    for (let index = actions.length - 1; index >= 0; index--) {
      const action = actions[index];
      const time = fitTime(action.clip, action.loop, action.time + dt * action.speed);
      changed ||= time !== action.time;
      action.time = time;
      action.elapsed += dt;
      if (index === 0 || action.elapsed < action.fade) continue;
      // It has faded in, and hides those before it.
      actions.splice(0, index);
      break;
    }
    return changed;
  }
}

function restAction(fade: number): Action {
  return { clip: undefined, loop: true, speed: 1, fade, time: 0, elapsed: 0 };
}
