import { checkFunction, checkNumber } from '../../../shared/check.js';
import { CLIP_CODE, JUMP_TICKS, playbackOf } from '../../../shared/skeletal/crowd.js';
import { Action } from '../../animation/action.js';
import { type ClipEvent, ClipEvents, END_TOLERANCE } from '../../animation/clip-events.js';
import type { ModelClip } from '../../assets/clip.js';
import type { Model } from '../../assets/model.js';
import type { CrowdBatch } from './crowd-batch.js';
import type { CrowdState, MemberFollower, SlotEvent } from './crowd-state.js';
import { NO_SLOT } from './slot-pool.js';

/** A member's clip has passed a time, or has ended. */
export interface MemberClipEvent extends SlotEvent, ClipEvent {}

interface TimeListener {
  clip: string | number;
  times: readonly number[];
  callback: (event: ClipEvent) => void;
  /** The clips that it listens to, each with what stops that. */
  stops: Map<ModelClip, () => void>;
}

/** What each slot was playing in the last tick. */
class Playheads {
  readonly generations: Uint32Array;
  readonly playbacks: Uint16Array;
  /** None for a clip that has yet to start. */
  readonly clips: (ModelClip | undefined)[];
  /** The animation time, and the time in the clip that it stood for. */
  readonly times: Float64Array;
  readonly positions: Float64Array;

  constructor(readonly batch: CrowdBatch) {
    const { capacity } = batch.emitter;
    this.generations = new Uint32Array(capacity);
    this.playbacks = new Uint16Array(capacity);
    this.clips = Array(capacity).fill(undefined);
    this.times = new Float64Array(capacity);
    this.positions = new Float64Array(capacity);
  }
}

const FINISH = 'finish';
/** Describes one member's step to `ClipEvents`. */
const action = new Action(undefined, undefined, true, 1, 0);

/** Finds the times that members' clips pass, from one tick's records to the next's. With no listener it does nothing. */
export class MemberEvents implements MemberFollower {
  private readonly markers = new ClipEvents();
  private readonly timeListeners = new Set<TimeListener>();
  /** The mesh table's entries, as they were when the listeners were last given their clips. */
  private knownEntries: unknown;
  private playheads: Playheads | undefined;
  /** What is to be called, and for whom. */
  private readonly calls: ((onError: (thrown: unknown) => void) => void)[] = [];
  private readonly members: SlotEvent[] = [];
  private member!: SlotEvent;

  constructor(private readonly state: CrowdState) {
    state.followers.push(this);
  }

  onTime(
    clip: string | number,
    seconds: number | readonly number[],
    callback: (event: MemberClipEvent) => void,
  ): () => void {
    checkFunction('the callback of onTime()', callback);
    const times = [seconds].flat();
    const { models } = this.state;
    // One of the models must have the clip, and the longest of its name every time.
    const [longest] = models
      .flatMap((model) => findClip(model, clip) ?? [])
      .sort((one, other) => other.duration - one.duration);
    if (longest) new ClipEvents().add(longest, times, () => {});
    else models[0]?.clipIndex(clip);
    for (const time of times) checkNumber('a time of onTime()', time, { min: 0 });

    const listener: TimeListener = {
      clip,
      times,
      callback: (event) => callback({ ...this.member, ...event }),
      stops: new Map(),
    };
    this.start();
    this.timeListeners.add(listener);
    this.knownEntries = undefined;
    return () => {
      this.timeListeners.delete(listener);
      for (const stop of listener.stops.values()) stop();
    };
  }

  onFinish(callback: (event: MemberClipEvent) => void): () => void {
    checkFunction('the callback of onFinish()', callback);
    this.start();
    return this.state.listeners.add(FINISH, callback);
  }

  onAssigned(batch: CrowdBatch): void {
    if (!this.isHeard || !batch.isDrawn) this.playheads = undefined;
    else this.follow(batch);
  }

  afterListeners(onError: (thrown: unknown) => void): void {
    if (this.calls.length === 0) return;
    const members = this.members.splice(0);
    for (const [index, call] of this.calls.splice(0).entries()) {
      this.member = members[index];
      try {
        call(onError);
      } catch (error) {
        onError(error);
      }
    }
  }

  private get isHeard(): boolean {
    return this.timeListeners.size > 0 || this.state.listeners.has(FINISH);
  }

  /** Notes where the present members are, so that the first listener is told nothing of their past. */
  private start(): void {
    const { batch } = this.state;
    if (!this.isHeard && batch?.isDrawn) this.follow(batch);
  }

  private follow(batch: CrowdBatch): void {
    const { calls, members } = this;
    const { pool, indices, ids } = batch.assigner;
    if (this.playheads?.batch !== batch) this.playheads = new Playheads(batch);
    if (this.knownEntries !== batch.meshTable.entries) this.findClips(batch);
    const longestStep = JUMP_TICKS * Math.max(batch.records.step, batch.emitter.link.world.dt);
    for (let slot = 0, left = pool.held; left > 0; slot++) {
      if (indices[slot] === NO_SLOT) continue;
      left--;
      this.advance(this.playheads, slot, longestStep);
      while (members.length < calls.length) members.push({ slot, generation: pool.generations[slot], id: ids[slot] });
    }
  }

  /** Gives each listener its clip in each model that is drawn. Models that differ only in their parts share theirs. */
  private findClips({ meshTable }: CrowdBatch): void {
    this.knownEntries = meshTable.entries;
    for (const { clip: name, times, callback, stops } of this.timeListeners) {
      const clips = new Set(meshTable.entries.flatMap((entry) => (entry && findClip(entry.model, name)) ?? []));
      for (const [clip, stop] of stops) if (!clips.has(clip) && stops.delete(clip)) stop();
      for (const clip of clips) {
        const within = times.filter((time) => time <= clip.duration * (1 + END_TOLERANCE));
        if (!stops.has(clip)) stops.set(clip, this.markers.add(clip, within, callback));
      }
    }
  }

  private advance(last: Playheads, slot: number, longestStep: number): void {
    const { reader, assigner } = last.batch;
    const record = reader.recordOf(slot);
    const clip = reader.clipOf(record);
    const playback = playbackOf(reader.clipCodeOf(record));
    const loops = (playback & CLIP_CODE.loops) !== 0;
    const time = reader.animationTimeOf(record);
    const generation = assigner.pool.generations[slot];
    const isNew =
      clip !== last.clips[slot] || playback !== last.playbacks[slot] || generation !== last.generations[slot];
    if (!clip || !Number.isFinite(time) || (isNew && !loops && time < 0)) {
      last.clips[slot] = undefined;
      return;
    }

    const { duration } = clip;
    const position = reader.timeOf(record);
    // A clip whose time is near 0 when it is first seen began at 0, within this tick.
    const from = isNew ? 0 : last.positions[slot];
    let step = isNew ? time : time - last.times[slot];
    // Whole loops may have been taken out of the time, by its binding or to keep it fine.
    if (loops && !isNew && Math.abs(step) > longestStep) step -= Math.round(step / duration) * duration;
    const hasJumped = !(Math.abs(step) <= longestStep) || (isNew && step < 0);
    action.position = position;
    action.from = hasJumped ? position : from;
    action.laps = loops && !hasJumped && duration > 0 ? Math.round((from + step - position) / duration) : 0;
    action.speed = hasJumped ? 1 : position - from + action.laps * duration;
    action.wasNew = isNew || (hasJumped && position !== from);
    const weight = 1 - reader.fadingShareOf(record);
    this.markers.collect(action, clip, weight, this.calls as (() => void)[]);
    const ends =
      step < 0 && !isNew
        ? position === 0 && from > 0 && !hasJumped
        : position === duration && (isNew || from < duration);
    if (!loops && ends && this.state.listeners.has(FINISH)) this.queueFinish(clip.name, position, weight);

    last.generations[slot] = generation;
    last.playbacks[slot] = playback;
    last.clips[slot] = clip;
    last.times[slot] = time;
    last.positions[slot] = position;
  }

  /** Apart from `advance`, which would otherwise make a scope for each member. */
  private queueFinish(clip: string, time: number, weight: number): void {
    this.calls.push((onError) => this.state.listeners.call(FINISH, { ...this.member, clip, time, weight }, onError));
  }
}

function findClip({ clips }: Model, clip: string | number): ModelClip | undefined {
  return typeof clip === 'number' ? clips[clip] : clips.find(({ name }) => name === clip);
}
