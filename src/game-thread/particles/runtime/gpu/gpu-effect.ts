import { show } from '../../../../shared/check.js';
import { TwinloopError } from '../../../../shared/errors.js';
import { EMITTER_INDEX_MASK } from '../../../../shared/particles/emitter-batch.js';
import {
  GENERATION_MASK,
  type GpuEffectDescription,
  type GpuEffectReply,
  type GpuKernel,
  MEASURE,
  MEASURED_MEMBER,
  MEMBER,
} from '../../../../shared/particles/gpu/effect.js';
import { GPU_EFFECT_PROXY } from '../../../../shared/particles/gpu/proxy-names.js';
import { StepLog } from '../../../../shared/particles/gpu/step-log.js';
import { Component } from '../../../core/component.js';
import type { ComponentLink } from '../../../core/component-link.js';
import { type Kernel, KernelCache } from '../../../kernels/compiler/kernel-cache.js';
import { LANES } from '../../../kernels/compiler/wasm-encoder.js';
import type { EncodedKernel } from '../../plan/gpu-kernel.js';
import type { GpuPlan } from '../../plan/gpu-plan.js';
import { ticksToOutlive } from './census.js';
import { StepWriter } from './step-writer.js';

/** Systems share textures until an emitter has this many slots in them. More go to another effect. */
const MAX_SHARED_SLOTS = 2 ** 20;
/** The words of steps that a member keeps for a new renderer: so many for each slot, within these bounds. */
const HISTORY_WORDS = { perSlot: 32, least: 2 ** 14, most: 2 ** 20 };

/** An emitter of an effect, and those of the effect that it feeds on. */
export interface EffectPart {
  plan: GpuPlan;
  sources: number[];
}

export interface MemberEvents {
  /** Gets a `MEASURE` for each emitter, from `at` on. */
  onMeasure(values: Float64Array, at: number, step: number): void;
  onRefusal(): void;
}

/** One system's place in an effect. */
export interface Member extends MemberEvents {
  readonly index: number;
  generation: number;
  /** The steps that have not been sent, and those that a new renderer needs. */
  readonly outbox: StepLog;
  readonly history: StepLog;
  sent: boolean;
}

/** The systems that run the same emitters on the GPU. It sends their steps, and hands them what the GPU measures. */
export class GpuEffect extends Component {
  readonly proxy = GPU_EFFECT_PROXY;
  readonly members: (Member | undefined)[] = [];
  readonly writer = new StepWriter();
  /** The kernels that write rows, and where they write. */
  readonly rowKernels = new Map<EncodedKernel, Kernel>();
  rowPointer = 0;
  private description!: GpuEffectDescription;
  private readonly maxMembers: number;
  private memberCount = 0;
  private generation = 0;
  /** The indices of the members that have something to send, or have left. */
  private readonly changed: number[] = [];
  private readonly isChanged: boolean[] = [];

  constructor(private readonly parts: readonly EffectPart[]) {
    super();
    const slots = Math.max(...parts.map(({ plan }) => plan.slots));
    this.maxMembers = Math.min(Math.floor(MAX_SHARED_SLOTS / slots) || 1, EMITTER_INDEX_MASK);
  }

  get isFull(): boolean {
    return this.memberCount >= this.maxMembers;
  }

  override onAdd(link: ComponentLink): void {
    const cache = KernelCache.of(link);
    const kernels = this.parts.flatMap(({ plan }) => Object.values(plan.kernels).filter((kernel) => kernel));
    for (const kernel of kernels) {
      this.rowKernels.set(kernel, cache.acquire(kernel.rowCode));
      link.defer(() => cache.release(kernel.rowCode));
    }
    this.rowPointer = link.reserve(Math.max(...kernels.map(({ rowWords }) => rowWords)) * LANES * 4, 'a GPU emitter');
    const emitters = this.parts.map(({ plan, sources }) => {
      const { name } = plan.plan.settings;
      const { slots, stateLayers, recordLayers, tableBytes, readsDepth } = plan;
      const { update, spawn, spawnFromEvents } = plan.kernels;
      const pointer = tableBytes && link.allocate(tableBytes, `the tables of emitter ${show(name)}`);
      for (const { values, offset } of plan.tables) link.heap.f32.set(values, (pointer + offset) / 4);
      return {
        ...{ name, slots, stateLayers, recordLayers, readsDepth, sources },
        update: describeKernel(update),
        spawn: describeKernel(spawn),
        spawnFromEvents: spawnFromEvents && describeKernel(spawnFromEvents),
        tables: [pointer, tableBytes] as [number, number],
      };
    });
    const horizon = Math.max(...this.parts.map((_, part) => this.horizonOf(part, link.world.dt, 0)));
    this.description = { id: link.id, emitters, horizon };
  }

  override describe(): GpuEffectDescription {
    return this.description;
  }

  join(events: MemberEvents): Member {
    const { members } = this;
    const { horizon, emitters } = this.description;
    const words = HISTORY_WORDS.perSlot * emitters.reduce((sum, { slots }) => sum + slots, 0);
    const history = new StepLog(horizon, Math.min(Math.max(words, HISTORY_WORDS.least), HISTORY_WORDS.most));
    const index = this.memberCount++ < members.length ? members.indexOf(undefined) : members.length;
    const member = { ...events, index, generation: 0, outbox: new StepLog(horizon), history, sent: false };
    members[index] = member;
    this.restart(member);
    return member;
  }

  leave({ index }: Member): void {
    const { members } = this;
    members[index] = undefined;
    this.memberCount--;
    while (members.length > 0 && !members.at(-1)) members.pop();
    this.touch(index);
  }

  /** Takes a member's particles away. */
  restart(member: Member): void {
    this.generation = (this.generation % GENERATION_MASK) + 1;
    member.generation = this.generation;
    member.outbox.clear();
    member.history.clear();
    this.touch(member.index);
  }

  /** Takes the step that `writer` holds. */
  addStep(member: Member): void {
    const { words, length } = this.writer;
    member.outbox.append(words, 0, length);
    member.history.append(words, 0, length);
    this.touch(member.index);
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const { members, changed } = this;
    if (fresh) for (const member of members) if (member) this.touch(member.index);
    const logOf = (member: Member | undefined) => (fresh && member?.sent ? member.history : member?.outbox);
    let length = changed.length * MEMBER.stride;
    for (const index of changed) {
      const log = logOf(members[index]);
      if (log) length += log.end - log.start;
    }
    let at = link.command(0, length * 4) / 4;
    const { u32 } = link.heap;
    for (const index of changed) {
      const member = members[index];
      const log = logOf(member);
      u32[at + MEMBER.index] = index;
      u32[at + MEMBER.generation] = member?.generation ?? 0;
      u32[at + MEMBER.words] = log ? log.end - log.start : 0;
      at += MEMBER.stride;
      this.isChanged[index] = false;
      if (!member || !log) continue;
      for (let word = log.start; word < log.end; word++) u32[at++] = log.words[word];
      member.outbox.clear();
      member.sent = true;
    }
    changed.length = 0;
  }

  override onReply(reply: GpuEffectReply): void {
    if (typeof reply === 'string') {
      const names = this.description.emitters.map(({ name }) => show(name)).join(' and ');
      this.link?.report(new TwinloopError('LIMIT_REACHED', `emitter ${names} runs on the CPU, because ${reply}`));
      for (const member of [...this.members]) member?.onRefusal();
      return;
    }
    const stride = MEASURED_MEMBER.stride + this.parts.length * MEASURE.stride;
    for (let at = 0; at < reply.length; at += stride) {
      const member = this.members[reply[at + MEASURED_MEMBER.index]];
      if (member?.generation !== reply[at + MEASURED_MEMBER.generation]) continue;
      member.onMeasure(reply, at + MEASURED_MEMBER.stride, reply[at + MEASURED_MEMBER.step]);
    }
  }

  private touch(index: number): void {
    if (!this.isChanged[index]) this.changed.push(index);
    this.isChanged[index] = true;
    this.markChanged();
  }

  /** The ticks for which a step can show in an emitter, through all that it feeds on. A circle of them has no end. */
  private horizonOf(part: number, dt: number, depth: number): number {
    if (depth > this.parts.length) return Infinity;
    const { plan, sources } = this.parts[part];
    let longest = 0;
    for (const source of sources)
      if (longest < Infinity) longest = Math.max(longest, this.horizonOf(source, dt, depth + 1));
    return longest + ticksToOutlive(plan.lifespan, dt);
  }
}

function describeKernel({ glsl, numbers, rowWords }: EncodedKernel): GpuKernel {
  return { glsl, numbers, rowWords };
}
