import type { ComponentLink } from '../../core/component-link.js';
import { type Kernel, KernelCache } from '../../kernels/compiler/kernel-cache.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { BLOCK, EVENT } from '../effect/emitter-block.js';
import type { Births } from '../effect/module.js';
import type { Timing } from '../effect/timeline.js';
import { writeAgeClock } from '../plan/aging.js';
import type { KernelName } from '../plan/emitter-graph.js';
import type { EmitterPlan } from '../plan/emitter-plan.js';
import type { EmitterSettings } from './emitter.js';
import { EmitterMemory } from './emitter-memory.js';
import type { EventStream } from './event-stream.js';
import type { ParticleSystem } from './particle-system.js';
import { RendererSet } from './renderer-set.js';
import { Spawner } from './spawner.js';
import type { SystemFrame } from './system-frame.js';

/** What a system tells its emitters of one step. */
export interface SystemStep {
  dt: number;
  /** Steps and seconds since the system started. */
  number: number;
  time: number;
  restarts: number;
  frame: SystemFrame;
  /** Whether timelines give births. Requests and events do in any case. */
  spawning: boolean;
  /** A prewarming step is not drawn. */
  drawn: boolean;
}

/** Births that game code asked for. */
interface BirthRequest {
  count: number;
  /** The first of the ids that were set aside for them. A GPU emitter's ids have no gaps, so it sets none aside. */
  firstId?: number;
  /** A point of the emitter's space, or else at the system. */
  at: readonly number[] | undefined;
  /** Parameters that hold other values meanwhile. */
  overrides: [name: string, values: readonly number[]][];
}

/** Where the events of a spawn module with a trigger come from, and how many seconds late. */
export interface EventSource {
  module: number;
  stream: EventStream;
  delay: number;
  /** The fraction of a birth that is left over. */
  owed: number;
}

export interface EmitterStart {
  system: ParticleSystem;
  link: ComponentLink;
  settings: EmitterSettings;
  plan: EmitterPlan;
  timing: Timing;
  seed: number;
  /** If not, it has no columns and loads no kernels. */
  onCpu: boolean;
}

/** One emitter of a system that is in a world: its particles, and the order in which its kernels run. */
export class RunningEmitter {
  readonly system: ParticleSystem;
  readonly link: ComponentLink;
  readonly settings: EmitterSettings;
  readonly onCpu: boolean;
  count = 0;
  /** Births that found the emitter full. */
  dropped = 0;
  firstNewborn = 0;
  /** Goes up whenever particles may have changed places. */
  version = 0;
  readonly bounds = new Float64Array(7);
  readonly memory: EmitterMemory;
  readonly spawner: Spawner;
  readonly renderers: RendererSet;
  readonly sources: EventSource[] = [];
  requests: BirthRequest[] = [];
  readonly kernels: Partial<Record<KernelName, Kernel>> = {};
  /** The one that this step's timeline gives births with. */
  private spawnKernel: KernelName = 'spawn';
  private nextId = 0;
  protected birthsLeft = 0;
  private readonly codes: Uint8Array[] = [];
  /** Game code may remove the system from inside any hook, and then nothing more may run. */
  protected disposed = false;

  constructor({ system, link, settings, plan, timing, seed, onCpu }: EmitterStart) {
    this.system = system;
    this.link = link;
    this.settings = settings;
    this.onCpu = onCpu;
    const capacity = onCpu ? settings.capacity : 0;
    this.memory = new EmitterMemory(link, plan, capacity, (target) => system.getFrameMatrix(settings.space, target));
    for (const name of ['update', 'spawn', 'spawnFromEvents', 'finish'] as const)
      if (onCpu) this.kernels[name] = this.load(name);
    this.memory.ints[BLOCK.seed] = seed;
    this.spawner = new Spawner(settings.spawn, this.memory, timing, (births) => this.spawn(births));
    this.renderers = new RendererSet(this);
    this.measure();
  }

  /** Whether more is to come of it than its count and its timeline say. */
  get busy(): boolean {
    return this.requests.length > 0 || this.sources.some(({ stream }) => stream.count > 0);
  }

  get isEmpty(): boolean {
    return this.count === 0;
  }

  step(step: SystemStep): void {
    const { memory, kernels, renderers } = this;
    this.prepare(step);
    if (!kernels.finish) renderers.beginRecords();
    if (this.disposed) return;
    this.firstNewborn = this.count = (kernels.update as Kernel)(memory.block, 0, this.count);
    if (step.spawning) this.spawner.advance(step);
    if (this.requests.length > 0) this.spawnRequested(step);
    for (const source of this.sources) this.spawnFromEvents(source);
    this.version++;
    try {
      const { columnModules } = memory.plan;
      for (const module of columnModules)
        if (!this.disposed) module.run(memory.columns, this.count, step.dt, columnModules);
    } finally {
      // Whatever a column module throws, the records that the renderers get are whole.
      this.finish(step);
    }
  }

  /** Requests past the capacity could never be met, so a paused world gathers no more than that. */
  request(request: BirthRequest): void {
    if (this.requests.length >= this.settings.capacity) this.dropped += request.count;
    else if (request.count > 0) this.requests.push(request);
  }

  /** Returns the first of `count` ids that no other birth will get. */
  takeIds(count: number): number {
    const first = this.nextId;
    this.nextId = (first + count) | 0;
    return first;
  }

  restart(): void {
    this.spawner.restart();
  }

  clear(): void {
    this.count = this.firstNewborn = this.requests.length = 0;
    for (const stream of this.memory.streams) stream.count = 0;
    this.measure();
    this.renderers.complete();
  }

  /** Gives back all but its `memory`, which a hook that is running may still be using. */
  dispose(): void {
    this.disposed = true;
    for (const code of this.codes.splice(0)) KernelCache.of(this.link).release(code);
    this.renderers.dispose();
  }

  private load(name: KernelName): Kernel | undefined {
    const code = this.memory.plan.encode(name);
    if (code) this.codes.push(code);
    return code && KernelCache.of(this.link).acquire(code);
  }

  private prepare(step: SystemStep): void {
    const { dt, number, time, restarts, frame } = step;
    const { memory, settings } = this;
    memory.floats[BLOCK.dt] = dt;
    memory.setClock(BLOCK.time, time);
    writeAgeClock(memory.floats, step);
    memory.ints[BLOCK.tick] = number;
    memory.floats[BLOCK.restarts] = restarts % 2 ** 24;
    if (frame.changed) {
      frame.write(memory, settings.space);
      this.spawnKernel = frame.turning && settings.space === 'world' ? 'spawnWhileTurning' : 'spawn';
    }
    for (let axis = 0; axis < 3; axis++) {
      memory.floats[BLOCK.bounds + axis] = Infinity;
      memory.floats[BLOCK.bounds + 3 + axis] = -Infinity;
    }
    memory.floats[BLOCK.reach] = 0;
    for (const stream of memory.streams) stream.begin();
    this.birthsLeft = settings.capacity;
  }

  private finish({ drawn }: SystemStep): void {
    // Only now, because a column module may add a system, which moves the records of their batch.
    if (this.kernels.finish) this.renderers.beginRecords();
    if (this.disposed) return;
    const { memory, count } = this;
    this.count = this.kernels.finish?.(memory.block, 0, count) ?? count;
    if (this.count < count) this.firstNewborn = 0;
    for (const stream of memory.streams) stream.finish();
    this.measure();
    this.renderers.endRecords(drawn);
  }

  /** Gives birth to as many of `wanted` as there is room for, over the same stretch of the tick. */
  spawn({ count: wanted, start, step }: Births, name = this.spawnKernel, firstId?: number): void {
    const { memory } = this;
    const count = Math.min(wanted, this.room);
    this.dropped += wanted - count;
    if (count <= 0) return;
    memory.ints[BLOCK.firstId] = firstId ?? this.takeIds(count);
    memory.floats[BLOCK.birthStart] = Math.max(start, 0);
    memory.floats[BLOCK.birthStep] = (step * wanted) / count;
    this.birthsLeft -= count;
    this.kernels[name] ??= this.load(name);
    this.count = (this.kernels[name] as Kernel)(memory.block, this.count, this.count + count);
  }

  private spawnRequested({ frame }: SystemStep): void {
    const { memory, settings } = this;
    for (const { count, firstId, at, overrides } of this.requests.splice(0)) {
      frame.writeBirthPlace(memory, settings.space, at);
      for (const [name, values] of overrides) memory.setParameter(name, values);
      this.spawn({ count, start: 0, step: 0 }, 'spawn', firstId);
      for (const [name] of overrides) memory.setParameter(name, this.system.getParameter(name));
    }
    frame.write(memory, settings.space);
  }

  protected spawnFromEvents(source: EventSource): void {
    this.settings.spawn[source.module].feed?.(this as never, source as never);
  }

  get room(): number {
    return Math.min(this.settings.capacity - this.count, this.birthsLeft);
  }

  /** Keeps the particles where they are in the world when the origin moves. */
  shift(originShift: readonly number[]): void {
    if (this.settings.space === 'local') return;
    for (const [axis, positions] of this.memory.columns.get(ATTRIBUTES.position).entries()) {
      for (let index = 0; index < this.count; index++) positions[index] -= originShift[axis];
      for (const stream of this.memory.events.values()) {
        for (let index = 0; index < stream.count; index++) {
          this.memory.heap.f32[stream.pointer / 4 + index * EVENT.stride + EVENT.position + axis] -= originShift[axis];
        }
      }
    }
    this.renderers.frameChanged();
  }

  protected measure(): void {
    const { memory, bounds, count } = this;
    this.version++;
    const reach = memory.floats[BLOCK.reach];
    bounds[6] = reach;
    for (let axis = 0; axis < 3; axis++) {
      bounds[axis] = count > 0 ? memory.floats[BLOCK.bounds + axis] - reach : Infinity;
      bounds[axis + 3] = count > 0 ? memory.floats[BLOCK.bounds + 3 + axis] + reach : -Infinity;
    }
  }
}

const MAX_MISSED_CALLS = 600;

/** A step as it was, with the births that it would have given and the value of each parameter. */
export interface MissedStep extends SystemStep {
  requests: BirthRequest[];
  parameters: [name: string, value: unknown][];
}

/** Stands in for a GPU emitter while that code is downloaded, and notes the calls for it to make up. */
export class WaitingEmitter extends RunningEmitter {
  readonly missed: (MissedStep | 'restart' | 'clear')[] = [];

  /** It cannot tell whether particles are left, so its system must not complete. */
  override get busy(): boolean {
    return true;
  }

  override get isEmpty(): boolean {
    return this.missed.at(-1) === 'clear';
  }

  override step(step: SystemStep): void {
    const last = this.missed.at(-1) as MissedStep | undefined;
    this.note({
      ...step,
      // The steps of a prewarm are all in one tick.
      frame: last?.drawn === false ? last.frame : step.frame.clone(),
      requests: this.requests.splice(0),
      parameters: [...this.memory.plan.block.parameters.keys()].map((name) => [name, this.system.getParameter(name)]),
    });
  }

  override restart(): void {
    this.note('restart');
  }

  override clear(): void {
    super.clear();
    this.note('clear');
  }

  private note(call: WaitingEmitter['missed'][number]): void {
    if (this.missed.push(call) > MAX_MISSED_CALLS) this.missed.shift();
  }
}
