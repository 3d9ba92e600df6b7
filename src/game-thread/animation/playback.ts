import { checkBoolean, checkNames, checkNumber, invalid, NOT_NEGATIVE, withDefaults } from '../../shared/check.js';
import { Listeners } from '../../shared/listeners.js';
import type { ModelClip } from '../assets/clip.js';
import { Action } from './action.js';
import { type BlendOwner, ClipBlend } from './clip-blend.js';
import { type ClipEvent, ClipEvents } from './clip-events.js';
import type { ClipSampler } from './clip-sampler.js';
import type { RootDelta, RootMotion } from './root-motion.js';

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

/** A clip's name or index, or a blend. */
export type Playable = string | number | ClipBlend;

/** More fades than this at once drop the oldest, which has next to no weight by then. */
const MOST_ACTIONS = 8;
const CROSS_FADE_OPTIONS = ['speed', 'loop', 'time'];
const NO_OPTIONS = {};

/** One clip or blend at a time, each fading in over whatever was showing. A mesh has one, and so has each of its layers. */
export abstract class Playback {
  /** @internal From the oldest to the newest. */
  protected readonly actions: Action[] = [restAction(0)];
  /** @internal */
  events: ClipEvents | undefined;
  private readonly listeners = new Listeners();
  /** Whether the newest clip was finished at the last tick. */
  private wasFinished = false;

  /** @internal */
  protected abstract readonly owner: BlendOwner;
  /** @internal */
  protected abstract sampler: ClipSampler;

  /** The name of the clip that was last played. Of a blend, the one with most weight. None when stopped. */
  get clip(): string | undefined {
    return this.newest.leader?.name;
  }

  /** Seconds into that clip, or into a blend's cycle. */
  get time(): number {
    return this.newest.time;
  }

  /** 0 pauses the clip. */
  get speed(): number {
    return this.newest.speed;
  }

  set speed(speed: number) {
    if (speed === this.speed) return;
    this.newest.speed = checkNumber('speed', speed);
    this.owner.markChanged(false);
  }

  get loop(): boolean {
    return this.newest.loop;
  }

  set loop(loop: boolean) {
    if (loop === this.loop) return;
    this.newest.loop = checkBoolean('loop', loop);
    this.owner.markChanged(false);
  }

  /** Whether a clip that does not loop has reached its end. */
  get finished(): boolean {
    return this.newest.finished;
  }

  /** Starts a clip or a blend. */
  play(clip: Playable = 0, options: PlayOptions = NO_OPTIONS): this {
    const source = this.resolve(clip);
    const { loop, speed, fade, time } = withDefaults('play()', options, PLAY_DEFAULTS, ['time']);
    const action = new Action(
      source instanceof ClipBlend ? undefined : source,
      source instanceof ClipBlend ? source : undefined,
      checkBoolean('loop', loop),
      checkNumber('speed', speed),
      checkNumber('fade', fade, NOT_NEGATIVE),
    );
    action.seek(time === undefined ? time : checkNumber('time', time));
    return this.start(action);
  }

  /** Fades to a clip. The present one plays on, with any `speed` or `loop` that is given, so this can be called every tick. */
  crossFade(clip: Playable, seconds = 0.25, options: Omit<PlayOptions, 'fade'> = NO_OPTIONS): this {
    checkNumber('the seconds of a cross-fade', seconds, NOT_NEGATIVE);
    checkNames('crossFade()', options, CROSS_FADE_OPTIONS);
    const { newest } = this;
    if (this.resolve(clip) !== (newest.blend ?? newest.clip)) return this.play(clip, { ...options, fade: seconds });
    const { speed = this.speed, loop = this.loop } = options;
    checkNumber('speed', speed);
    this.loop = loop;
    this.speed = speed;
    return this;
  }

  /** Fades out to what lies below. It can be called every tick. */
  stop(fade = 0): this {
    checkNumber('fade', fade, NOT_NEGATIVE);
    const isStopped = !this.newest.leader && (fade > 0 || this.actions.length === 1);
    return isStopped ? this : this.start(restAction(fade));
  }

  /** Jumps to a time in the clip. It wraps round in one that loops. */
  seek(seconds: number): this {
    this.newest.seek(checkNumber('the time to seek', seconds));
    this.owner.markChanged(true);
    return this;
  }

  /** Calls `callback` with the clip's name whenever one that does not loop ends. Returns a function that stops it. */
  onFinish(callback: (clip: string) => void): () => void {
    return this.listeners.add('finish', callback);
  }

  /** Calls `callback` whenever `clip` passes one of the times. Returns a function that stops it. */
  onTime(clip: string | number, seconds: number | readonly number[], callback: (event: ClipEvent) => void): () => void {
    const { model } = this.owner;
    this.events ??= new ClipEvents();
    return this.events.add(model.clips[model.clipIndex(clip)], seconds, callback);
  }

  /** @internal Takes one step, and returns whether its pose changed. */
  advance(dt: number): boolean {
    const { actions } = this;
    // Those that have faded out stayed for the last step's events and root motion.
    while (actions.length > 1 && actions[0].weight === 0) actions.shift();
    this.wasFinished &&= this.finished;
    let changed = actions.length > 1;
    let left = 1;
    for (let index = actions.length - 1; index >= 0; index--) {
      const action = actions[index];
      changed = action.step(dt) || changed;
      action.weight = index === 0 ? left : left * Math.min(action.elapsed / action.fade, 1);
      left -= action.weight;
    }
    return changed;
  }

  /** @internal Queues the calls that the last step gives rise to. `shared` are the mesh's listeners, in a layer. */
  collect(calls: (() => void)[], weight: number, shared: ClipEvents | undefined): void {
    const { actions, events, newest } = this;
    for (let index = 0; (events || shared) && weight > 0 && index < actions.length; index++) {
      const action = actions[index];
      const { leader, blend } = action;
      // The new clip is heard from its start, and a former one for as long as it is most of what shows.
      if (!leader || (action !== newest && action.weight <= 0.5)) continue;
      const share = weight * action.weight * (blend ? Math.max(blend.share, 1 - blend.share) : 1);
      events?.collect(action, leader, share, calls);
      shared?.collect(action, leader, share, calls);
    }
    if (this.wasFinished || !newest.finished) return;
    this.wasFinished = true;
    calls.push(this.finishCall(this.clip));
  }

  /** @internal Adds its root motion, times `weight`, to `target`. Returns the weight that is left to what lies below. */
  addTravel(root: RootMotion, weight: number, target: RootDelta): number {
    let left = 1;
    for (const action of this.actions) {
      const { blend } = action;
      for (let side = 0; side < (blend ? 2 : 1); side++) {
        const clip = blend ? (side === 0 ? blend.first : blend.second) : action.clip;
        const share = action.weight * (blend ? (side === 0 ? 1 - blend.share : blend.share) : 1);
        if (!clip || share === 0 || !root.moves(clip)) continue;
        target.addScaled(root.measure(action, clip), weight * share);
        left -= share;
      }
    }
    return weight * left;
  }

  /** @internal Writes the pose that its clips make of `below`. They may be the same array if `isOneClip`. */
  protected evaluate(target: Float64Array, below: Float64Array): void {
    const { actions, sampler } = this;
    for (let index = 0; index < actions.length; index++) {
      const { clip, blend, position, elapsed, fade } = actions[index];
      const pose = index === 0 ? target : sampler.scratch[0];
      if (pose !== below) pose.set(below);
      if (clip) this.applyClip(pose, clip, position);
      if (blend) this.applyClip(pose, blend.first, position * blend.first.duration);
      if (blend && blend.share > 0) {
        const other = sampler.scratch[1];
        other.set(below);
        this.applyClip(other, blend.second, position * blend.second.duration);
        sampler.mix(pose, other, blend.share);
      }
      if (index > 0) sampler.mix(target, pose, Math.min(elapsed / fade, 1));
    }
  }

  /** @internal */
  protected get isOneClip(): boolean {
    return this.actions.length === 1 && !this.actions[0].blend?.share;
  }

  /** @internal Gives `pose` what `clip` has at `time`. */
  protected abstract applyClip(pose: Float64Array, clip: ModelClip, time: number): void;

  private get newest(): Action {
    return this.actions[this.actions.length - 1];
  }

  private resolve(clip: Playable): ModelClip | ClipBlend {
    const { owner } = this;
    if (!(clip instanceof ClipBlend)) return owner.model.clips[owner.model.clipIndex(clip)];
    if (clip.owner === owner) return clip;
    throw invalid('a blend', "one from this mesh's own createBlend()", clip);
  }

  private start(action: Action): this {
    const { actions } = this;
    if (action.fade === 0) actions.length = 0;
    if (actions.length === MOST_ACTIONS) actions.shift();
    actions.push(action);
    this.wasFinished = false;
    this.owner.markChanged(action.fade === 0);
    return this;
  }

  private finishCall(clip: string | undefined): () => void {
    return () => {
      const thrown: unknown[] = [];
      this.listeners.call('finish', clip, (error) => thrown.push(error));
      if (thrown.length > 0) throw thrown[0];
    };
  }
}

function restAction(fade: number): Action {
  return new Action(undefined, undefined, true, 1, fade);
}
