import type { ModelData } from '../../shared/assets/model-data.js';
import { POSE } from '../../shared/pose.js';
import type { ClipChannel, ModelClip } from '../assets/clip.js';
import { type MixEnds, mixValues, ValueSet } from './mix-values.js';
import { poseLayoutOf } from './node-pose.js';
import { keyAt, sampleChannel } from './sample-channel.js';

const WIDTHS = { position: 3, quaternion: 4, scale: 3 };

/** A channel, and where in a pose it goes. */
interface Track {
  channel: ClipChannel;
  at: number;
  width: number;
}

/** Linear tracks with the same times, for which one search finds the key. */
interface Timeline {
  times: Float32Array;
  /** The values of one key. */
  stride: number;
  set: ValueSet;
  ends: MixEnds;
}

/** What one clip does to the nodes of one mask. */
interface PreparedClip {
  /** Most channels of a real file never change. They are pairs of an offset and a value. */
  constantsAt: number[];
  constants: number[];
  timelines: Timeline[];
  /** Those with step or cubic keys. */
  others: Track[];
  keyed: ValueSet;
}

const samplers = new WeakMap<ModelData['nodes'], Map<string, WeakRef<ClipSampler>>>();

/** Samples and mixes clips for the nodes of one mask. Meshes of one model share it, and the clips that it has prepared. */
export class ClipSampler {
  readonly rest: Float64Array;
  /** Poses for the caller to work in. */
  readonly scratch: Float64Array[];
  /** Whether some node's weight is neither 0 nor 1. */
  readonly isFeathered: boolean;
  private readonly ends: MixEnds;
  private readonly clips = new WeakMap<ModelClip, PreparedClip>();
  /** All that its clips so far can change, by the mask's weight. Mixing visits nothing else. */
  private readonly changed: { weight: number; set: ValueSet }[] = [];
  private readonly isChanged: Uint8Array;
  private readonly partial = new WeakMap<ValueSet, ClipSampler>();

  /** `mask` has a weight for each node. With none, clips are written over the rest pose. */
  private constructor(
    private readonly model: ModelData,
    readonly mask: readonly number[] | undefined,
    private readonly skipped?: ReadonlySet<number>,
  ) {
    this.rest = poseLayoutOf(model).rest;
    this.scratch = [0, 1, 2, 3].map(() => this.rest.slice());
    this.ends = { starts: this.rest, goals: this.rest, start: 0, goal: 0, set: new ValueSet() };
    this.isChanged = new Uint8Array(this.rest.length);
    this.isFeathered = mask?.some((weight) => weight > 0 && weight < 1) ?? false;
  }

  static of(model: ModelData, mask?: readonly number[]): ClipSampler {
    const known = samplers.get(model.nodes) ?? new Map<string, WeakRef<ClipSampler>>();
    samplers.set(model.nodes, known);
    let sampler = known.get(String(mask))?.deref();
    if (!sampler) {
      for (const [key, held] of known) if (!held.deref()) known.delete(key);
      sampler = new ClipSampler(model, mask);
      known.set(String(mask), new WeakRef(sampler));
    }
    return sampler;
  }

  /** The values that `write` sets for `clip`. */
  keyedBy(clip: ModelClip): ValueSet {
    return (this.clips.get(clip) ?? this.prepare(clip)).keyed;
  }

  /** One that does no work on values which a layer will replace. */
  without(covered: ValueSet): ClipSampler {
    let sampler = this.partial.get(covered);
    if (!sampler) {
      sampler = new ClipSampler(this.model, this.mask, new Set([...covered.turns, ...covered.numbers]));
      this.partial.set(covered, sampler);
    }
    return sampler;
  }

  /** Writes what `clip` has at `time`. Outside its keys it holds the nearest. */
  write(target: Float64Array, clip: ModelClip, time: number): void {
    const { constantsAt, constants, timelines, others } = this.clips.get(clip) ?? this.prepare(clip);
    for (let index = 0; index < constantsAt.length; index++) target[constantsAt[index]] = constants[index];
    for (let line = 0; line < timelines.length; line++) {
      const { times, stride, set, ends } = timelines[line];
      const key = keyAt(times, time);
      const isBetween = time > times[key] && key < times.length - 1;
      ends.start = key * stride;
      ends.goal = isBetween ? ends.start + stride : ends.start;
      mixValues(target, set, ends, isBetween ? (time - times[key]) / (times[key + 1] - times[key]) : 0);
    }
    for (let index = 0; index < others.length; index++) {
      const { channel, at, width } = others[index];
      sampleChannel(channel, time, target, at, width);
    }
  }

  /** Moves `target` a `share` of the way to `goal`, which differs from it only by this sampler's clips. */
  mix(target: Float64Array, goal: Float64Array, share: number, byMask = false): void {
    const { ends } = this;
    ends.starts = target;
    ends.goals = goal;
    for (let index = 0; index < this.changed.length; index++) {
      const { weight, set } = this.changed[index];
      ends.set = set;
      mixValues(target, set, ends, byMask ? share * weight : share);
    }
  }

  /** Has `mix` visit a node's position and rotation, for a caller that changes them itself. */
  include(node: number): void {
    if (this.mask?.[node] === 0) return;
    for (const path of ['position', 'quaternion'] as const) {
      this.noteChanged(node, node * POSE.stride + POSE[path], WIDTHS[path], path === 'quaternion');
    }
  }

  private prepare(clip: ModelClip): PreparedClip {
    const { model, mask, rest } = this;
    const prepared: PreparedClip = { constantsAt: [], constants: [], timelines: [], others: [], keyed: new ValueSet() };
    const groups: { times: Float32Array; tracks: Track[] }[] = [];
    const groupByKey = new Map<string, (typeof groups)[number]>();
    // Of two channels for one property, the later counts.
    const distinct = new Map(clip.channels.map((each) => [`${each.node} ${each.path} ${each.morphTarget}`, each]));
    for (const channel of distinct.values()) {
      const { node, path, times, values, interpolation } = channel;
      if (mask?.[node] === 0) continue;
      const [at, width] = rangeOf(model, channel);
      const isTurn = path === 'quaternion';
      // A layer may cover only some of a node's morph weights.
      const isSkipped = (_: number, part: number) => this.skipped?.has(isTurn ? at : at + part);
      if (values.subarray(0, width).every(isSkipped)) continue;
      if (interpolation !== 'cubic' && values.every((value, index) => value === values[index % width])) {
        const first = values.subarray(0, width);
        if (!mask && first.every((value, part) => value === rest[at + part])) continue;
        for (const [part, value] of first.entries()) {
          prepared.constantsAt.push(at + part);
          prepared.constants.push(value);
        }
      } else if (interpolation === 'linear') {
        const key = `${times.length} ${times[0]} ${times[times.length >> 1]} ${times.at(-1)}`;
        let group = groupByKey.get(key);
        if (!group?.times.every((time, index) => time === times[index])) {
          group = { times, tracks: [] };
          groupByKey.set(key, group);
          groups.push(group);
        }
        group.tracks.push({ channel, at, width });
      } else {
        prepared.others.push({ channel, at, width });
      }
      prepared.keyed.add(at, width, isTurn);
      this.noteChanged(node, at, width, isTurn);
    }
    prepared.timelines = groups.map(({ times, tracks }) => packKeys(times, tracks));
    this.clips.set(clip, prepared);
    return prepared;
  }

  private noteChanged(node: number, at: number, width: number, isTurn: boolean): void {
    // Number by number, since one clip may have all of a node's morph weights, and another only one.
    if (!isTurn && width > 1) for (let part = 0; part < width; part++) this.noteChanged(node, at + part, 1, false);
    if (this.isChanged[at]) return;
    this.isChanged[at] = 1;
    const weight = this.mask?.[node] ?? 1;
    let group = this.changed.find((each) => each.weight === weight);
    if (!group) {
      group = { weight, set: new ValueSet() };
      this.changed.push(group);
    }
    group.set.add(at, width, isTurn);
  }
}

/** Where in a pose a channel's numbers go, and how many they are. */
function rangeOf(model: ModelData, { node, path, morphTarget }: ClipChannel): [at: number, width: number] {
  const { weightsAt, visibleAt } = poseLayoutOf(model);
  if (path === 'visible') return [visibleAt.get(node) as number, 1];
  if (path !== 'weights') return [node * POSE.stride + POSE[path], WIDTHS[path]];
  return morphTarget === undefined
    ? [weightsAt[node], model.nodes[node].weights.length]
    : [weightsAt[node] + morphTarget, 1];
}

/** Lays a timeline's values out key by key, so that sampling reads two short runs of memory. */
function packKeys(times: Float32Array, tracks: Track[]): Timeline {
  const stride = tracks.reduce((sum, { width }) => sum + width, 0);
  const keys = new Float64Array(times.length * stride);
  const [set, keySet] = [new ValueSet(), new ValueSet()];
  let column = 0;
  for (const { channel, at, width } of tracks) {
    const { path, values } = channel;
    set.add(at, width, path === 'quaternion');
    keySet.add(column, width, path === 'quaternion');
    for (let key = 0; key < times.length; key++) {
      for (let part = 0; part < width; part++) keys[key * stride + column + part] = values[key * width + part];
    }
    column += width;
  }
  return { times, stride, set, ends: { starts: keys, goals: keys, start: 0, goal: 0, set: keySet } };
}
