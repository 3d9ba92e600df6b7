import { invalid } from '../../../shared/check.js';
import type { TwinloopError } from '../../../shared/errors.js';
import {
  BATCH_CHANNEL,
  EMITTER_FRAME,
  EMITTER_INDEX_MASK,
  EMITTER_SPAN,
} from '../../../shared/particles/emitter-batch.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { SnapshotChannel } from '../../core/handoff/snapshot-channel.js';
import { LANES } from '../../kernels/compiler/wasm-encoder.js';
import { serialOf } from '../../values/serial.js';
import type { IntUniform } from '../effect/uniforms.js';
import type { RenderedEmitter } from '../runtime/renderer.js';
import { BatchMember } from './batch-member.js';

/** Room to spare when a batch of several emitters grows, so that adding many takes linear time. */
const GROWTH = 1.25;
/** A batch gives room back when it has this many times what it needs. */
const SLACK = 1.5;

export interface BatchOptions {
  /** The name of the proxy that draws the batch. */
  proxy: string;
  /** Emitters whose keys are equal, part for part, share a batch. */
  key: readonly unknown[];
  /** Set to the emitter's index in its batch, for its records to carry. */
  index: IntUniform;
  /** Takes what the batch needs, and returns the description for its proxy. */
  describe(link: ComponentLink): unknown;
}

/**
 * A renderer instance whose records go into one range with those of every like emitter in the world, so that they
 * make one upload and one draw. The proxy gets those records, and the emitters' frames and bounds.
 */
export function joinBatch(emitter: RenderedEmitter, options: BatchOptions): BatchMember {
  if (emitter.joinGpuBatch) return emitter.joinGpuBatch(options) as BatchMember;
  const { link, recordWords } = emitter;
  // The shader fetches two words at a time.
  if (recordWords % 2 !== 0) throw invalid('the number of words in a batched record', 'even', recordWords);
  const key = JSON.stringify([options.proxy, recordWords, ...options.key.map(keyPart)]);
  for (let overflow = 0; ; overflow++) {
    const batch = link.use(`${key} ${overflow}`, () => new EmitterBatch(options, recordWords * 4));
    const member = batch.join(emitter, () => link.release(batch));
    if (member) {
      emitter.setUniform(options.index, member.index);
      return member;
    }
    link.release(batch);
  }
}

function keyPart(part: unknown): unknown {
  if (Array.isArray(part)) return part.map(keyPart);
  if (Object(part) !== part) return part;
  return { object: serialOf(part as object) };
}

export class EmitterBatch extends Component {
  readonly proxy: string;
  private description: unknown;
  private readonly channels: SnapshotChannel[] = [];
  private readonly members: (BatchMember | undefined)[] = [];
  private freeIndices: number[] = [];
  /** The members' emitters, each known by the `bounds` that all its renderers share. */
  private readonly emitters = new Set<unknown>();
  /** Ticks until the table of frames may lose its unused end. Until then, records may name a member that left. */
  private ticksToTrim = 0;
  /** The sum of the members' capacities. */
  private capacity = 0;
  private reservedBytes = 0;
  /** Records written in this tick, and in the last commit. */
  private count = 0;
  private committedCount = 0;

  constructor(
    private readonly options: BatchOptions,
    private readonly recordBytes: number,
  ) {
    super();
    this.proxy = options.proxy;
  }

  override onAdd(link: ComponentLink): void {
    this.description = this.options.describe(link);
    for (const channel of Object.values(BATCH_CHANNEL))
      this.channels[channel] = link.openChannel('a batch of particles');
    link.on('endOfTick', () => this.commit(link));
  }

  override describe(): unknown {
    return this.description;
  }

  override publish({ heap }: ComponentLink): void {
    const frames = this.channels[BATCH_CHANNEL.frames];
    const bytes = this.members.length * EMITTER_FRAME.stride * 8;
    const first = frames.begin(bytes) / 8;
    for (let index = 0; index < this.members.length; index++) {
      const member = this.members[index];
      const entry = first + index * EMITTER_FRAME.stride;
      heap.f64[entry + EMITTER_FRAME.shown] = member?.shown ? 1 : 0;
      if (member?.shown) member.emitter.writeFrame(heap.f64, entry + EMITTER_FRAME.motion);
    }
    frames.commit(bytes);
  }

  /** None if the emitter must go to another batch. */
  join(emitter: RenderedEmitter, onLeave: () => void): BatchMember | undefined {
    // One kernel writes for all of an emitter's renderers at once, so no two of them can append to one range.
    if (this.emitters.has(emitter.bounds) || this.emitters.size > EMITTER_INDEX_MASK) return undefined;
    // Records of members that left in this tick still take room until it ends.
    const needed = this.bytesFor(this.count + this.capacity + emitter.capacity);
    const records = this.channels[BATCH_CHANNEL.records];
    if (needed > this.reservedBytes) {
      const size = Math.max(needed, Math.ceil(this.reservedBytes * GROWTH));
      try {
        records.resize(size, this.count * this.recordBytes, `emitter "${emitter.name}"`);
        this.reservedBytes = size;
      } catch (error) {
        // Growing takes room for the old size and the new at once. A second batch needs only its own.
        if (this.emitters.size > 0 && (error as TwinloopError).code === 'HEAP_FULL') return undefined;
        throw error;
      }
    }
    this.emitters.add(emitter.bounds);
    this.capacity += emitter.capacity;
    const member = new BatchMember(this, emitter, this.freeIndices.pop() ?? this.members.length, onLeave);
    this.members[member.index] = member;
    return member;
  }

  leave({ index, emitter }: BatchMember): void {
    this.members[index] = undefined;
    this.freeIndices.push(index);
    this.emitters.delete(emitter.bounds);
    this.ticksToTrim = 2;
    this.capacity -= emitter.capacity;
    this.markChanged();
  }

  nextRecord(): number {
    return this.channels[BATCH_CHANNEL.records].begin(0) + this.count * this.recordBytes;
  }

  /** Keeps the records at `nextRecord`, and returns the index of the first. */
  append(count: number): number {
    this.count += count;
    return this.count - count;
  }

  framesChanged(): void {
    this.markChanged();
  }

  private commit({ heap }: ComponentLink): void {
    const records = this.channels[BATCH_CHANNEL.records];
    const bytes = this.count * this.recordBytes;
    const needed = this.bytesFor(Math.max(this.capacity, this.count));
    const shrinks = this.reservedBytes > SLACK * needed;
    if (shrinks) {
      records.resize(needed, bytes);
      this.reservedBytes = needed;
    }
    if (this.ticksToTrim > 0 && --this.ticksToTrim === 0) this.trim();
    // A channel gives its old blocks back only after a commit.
    if (this.count === 0 && this.committedCount === 0 && !shrinks && records.capacity <= this.reservedBytes) return;
    records.commit(bytes + this.writeSpans(heap, (records.begin(0) + bytes) / 4));
    this.committedCount = this.count;
    this.count = 0;
  }

  /** Returns their size in bytes. */
  private writeSpans(heap: ComponentLink['heap'], first: number): number {
    const { members } = this;
    const words = members.length * EMITTER_SPAN.stride;
    heap.u32.fill(0, first, first + words);
    for (let index = 0; index < members.length; index++)
      members[index]?.writeSpan(heap, first + index * EMITTER_SPAN.stride);
    heap.u32[first + words] = members.length;
    return (words + 1) * 4;
  }

  private trim(): void {
    const { members } = this;
    const length = members.findLastIndex((member) => member !== undefined) + 1;
    if (length * 2 > members.length) return;
    members.length = length;
    this.freeIndices = this.freeIndices.filter((index) => index < length).sort((a, b) => b - a);
    this.markChanged();
  }

  /** With the spans, one more member's included, so that a full heap is met when a system is added and not in a tick. */
  private bytesFor(records: number): number {
    return (records + LANES) * this.recordBytes + ((this.members.length + 1) * EMITTER_SPAN.stride + 1) * 4;
  }
}
