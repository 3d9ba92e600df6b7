import { TwinloopError } from '../../shared/errors.js';
import type { Heap } from '../../shared/heap.js';
import { type BakedClip, type BakedClipsDescription, REST_CLIP } from '../../shared/skeletal/baked-clips.js';
import { BAKED_CLIPS_PROXY } from '../../shared/skeletal/proxy-names.js';
import { originDistanceOf, rigOf } from '../../shared/skeletal/rig.js';
import type { Model } from '../assets/model.js';
import { type ModelResource, useModel } from '../assets/model-resource.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import { bakeClip } from './bake-clip.js';
import { frameTimes } from './frame-times.js';

/** How many matrices a world bakes in a tick. It counts work and not time, so that every run gives the same ticks. */
const BAKE_BUDGET = 20_000;
/** What found the heap full is tried again once in this many ticks. */
export const RETRY_TICKS = 30;

/** The frames of a model's clips, which all its crowds share. A clip is baked when it is first asked for. */
export class BakedClips extends Component {
  readonly proxy = BAKED_CLIPS_PROXY;
  id = -1;
  /** No vertex is further than this from the model's origin, in any clip baked so far. */
  reach = 0;
  private readonly states: ('baking' | 'ready' | 'failed' | undefined)[] = [];
  private readonly ready: BakedClip[] = [];
  /** The bytes of each clip that did not fit. */
  private readonly unfitted = new Map<number, number>();
  private sentCount = 0;
  private asset!: ModelResource;
  private queue!: BakeQueue;

  constructor(readonly model: Model) {
    super();
  }

  static use(link: ComponentLink, model: Model): BakedClips {
    return link.use(rigOf(model), () => new BakedClips(model));
  }

  /** Whether a clip that was asked for is not ready yet. */
  get baking(): boolean {
    return this.states.includes('baking');
  }

  /** Starts to bake `clip`, unless that was done before. It is often ready when this returns. */
  request(clip: number): void {
    if (this.states[clip]) return;
    this.states[clip] = 'baking';
    this.queue.add(this.bake(clip));
  }

  override onAdd(link: ComponentLink): void {
    this.id = link.id;
    this.asset = useModel(link, this.model);
    this.queue = link.use(BakeQueue, () => new BakeQueue());
    Array.from(this.bake(REST_CLIP));
    link.on('tick', () => this.retry(link));
  }

  override describe(): BakedClipsDescription {
    return { model: this.asset.id, clipCount: this.model.clips.length + 1 };
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    link.send(this.ready.slice(fresh ? 0 : this.sentCount));
    this.sentCount = this.ready.length;
  }

  private retry({ heap, world }: ComponentLink): void {
    if (this.unfitted.size === 0 || world.tick % RETRY_TICKS !== 0) return;
    for (const [clip, bytes] of this.unfitted) {
      if (this.states[clip] !== 'failed' || !fits(heap, bytes)) continue;
      this.states[clip] = undefined;
      this.request(clip);
    }
  }

  /** Yields the work that each step took. */
  private *bake(clip: number): Generator<number> {
    const { model, link } = this;
    if (!link) return;
    const source = model.clips[clip - 1];
    const times = source ? frameTimes(source) : [0, 0];
    const baked = this.allocate(link, clip, times.length);
    // Choosing the times visits every key of a rotation, and each counts as a matrix.
    yield source?.channels.reduce((keys, { path, times }) => keys + (path === 'quaternion' ? times.length : 0), 0) ?? 0;
    if (!baked) return;
    const frames = bakeClip(link.heap, model, source, times, baked);
    // Once this component is removed, the block is no longer its own.
    while (this.link) {
      const { done, value } = frames.next();
      if (done) break;
      yield value;
    }
    this.link?.share(baked.pointer);
    this.states[clip] = 'ready';
    this.ready.push(baked);
    this.reach = Math.max(this.reach, baked.reach + originDistanceOf(model));
    this.markChanged();
  }

  private allocate(link: ComponentLink, clip: number, frameCount: number): BakedClip | undefined {
    const { model } = this;
    const source = model.clips[clip - 1];
    const owner = `the baked clip "${source?.name ?? 'rest'}" of model "${model.name}"`;
    const bytes = frameCount * rigOf(model).frameFloats * 4;
    try {
      const { heap } = link;
      if (source && !fits(heap, bytes)) throw heap.fullError(bytes * 2, `${owner}, with its margin,`);
      const pointer = link.reserve(bytes, owner);
      this.unfitted.delete(clip);
      const bounds = { reach: 0, longestMove: 0, girth: 0, bottom: 0, top: 0 };
      return { clip, pointer, frameCount, duration: source?.duration ?? 0, ...bounds };
    } catch (error) {
      // Particles ask in the middle of a tick, where the world should run on. They rest until there is room.
      if (!source || !(error instanceof TwinloopError)) throw error;
      this.states[clip] = 'failed';
      if (!this.unfitted.has(clip)) link.report(error);
      this.unfitted.set(clip, bytes);
      return undefined;
    }
  }
}

/** Clips that are baked on demand must not take the last of the heap from what cannot do without. */
function fits({ limitBytes, usedBytes }: Heap, bytes: number): boolean {
  return bytes * 2 <= limitBytes - usedBytes;
}

/** Runs a world's baking jobs in order, within one budget a tick. */
class BakeQueue extends Component {
  readonly proxy = undefined;
  private readonly jobs: Iterator<number>[] = [];
  private budget = BAKE_BUDGET;

  override onAdd(link: ComponentLink): void {
    link.on('tick', () => {
      this.budget = BAKE_BUDGET;
      this.run();
    });
  }

  add(job: Iterable<number>): void {
    this.jobs.push(job[Symbol.iterator]());
    this.run();
  }

  private run(): void {
    while (this.jobs.length > 0 && this.budget > 0) {
      const { done, value } = this.jobs[0].next();
      if (done) this.jobs.shift();
      else this.budget -= value;
    }
  }
}
