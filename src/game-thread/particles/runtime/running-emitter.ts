import type { ComponentLink } from '../../core/component-link.js';
import { type Kernel, KernelCache } from '../../kernels/compiler/kernel-cache.js';
import { ATTRIBUTES } from '../effect/attributes.js';
import { BLOCK, EVENT } from '../effect/emitter-block.js';
import type { Births } from '../effect/module.js';
import { BIRTH_TOLERANCE, type Timing } from '../effect/timeline.js';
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
  /** A point of the emitter's space, or else at the system. */
  at: readonly number[] | undefined;
  /** Words of the block that hold other values meanwhile. */
  overrides: { word: number; values: number[] }[];
}

/** One emitter of a system that is in a world: its particles, and the order in which its kernels run. */
export class RunningEmitter {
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
  /** Where the events of each spawn module with a trigger come from, and how many seconds late. */
  readonly sources: { module: number; stream: EventStream; delay: number; owed: number }[] = [];
  readonly requests: BirthRequest[] = [];
  private readonly kernels: Partial<Record<KernelName, Kernel>> = {};
  /** The one that this step's timeline gives births with. */
  private spawnKernel: KernelName = 'spawn';
  private nextId = 0;
  private birthsLeft = 0;
  private readonly codes: Uint8Array[] = [];
  /** Game code may remove the system from inside any hook, and then nothing more may run. */
  private disposed = false;

  constructor(
    readonly system: ParticleSystem,
    readonly link: ComponentLink,
    readonly settings: EmitterSettings,
    plan: EmitterPlan,
    timing: Timing,
    seed: number,
  ) {
    this.memory = new EmitterMemory(link, plan, (target) => system.getFrameMatrix(settings.space, target));
    for (const name of ['update', 'spawn', 'spawnFromEvents', 'finish'] as const) this.kernels[name] = this.load(name);
    this.memory.ints[BLOCK.seed] = seed;
    this.spawner = new Spawner(settings.spawn, this.memory, timing, (births) => this.spawn(births));
    this.renderers = new RendererSet(this);
    this.measure();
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
  private spawn({ count: wanted, start, step }: Births, name = this.spawnKernel): void {
    const { memory } = this;
    const count = Math.min(wanted, this.room);
    this.dropped += wanted - count;
    if (count <= 0) return;
    memory.ints[BLOCK.firstId] = this.nextId;
    memory.floats[BLOCK.birthStart] = Math.max(start, 0);
    memory.floats[BLOCK.birthStep] = (step * wanted) / count;
    this.nextId = (this.nextId + count) | 0;
    this.birthsLeft -= count;
    this.kernels[name] ??= this.load(name);
    this.count = (this.kernels[name] as Kernel)(memory.block, this.count, this.count + count);
  }

  private spawnRequested({ frame }: SystemStep): void {
    const { memory, settings } = this;
    for (const { count, at, overrides } of this.requests.splice(0)) {
      frame.writeBirthPlace(memory, settings.space, at);
      const kept = overrides.map(({ word, values }) => memory.floats.slice(word, word + values.length));
      for (const { word, values } of overrides) memory.setFloats(word, values);
      this.spawn({ count, start: 0, step: 0 }, 'spawn');
      for (const [index, { word }] of overrides.entries()) memory.setFloats(word, kept[index]);
    }
    frame.write(memory, settings.space);
  }

  private spawnFromEvents(source: RunningEmitter['sources'][number]): void {
    const { pointer, count: events } = source.stream;
    if (events === 0) return;
    const due = source.owed + events * this.spawner.amountOf(source.module);
    const count = Math.floor(due + BIRTH_TOLERANCE);
    source.owed = due - count;
    this.memory.ints[BLOCK.events] = pointer;
    this.memory.ints[BLOCK.lastEvent] = events - 1;
    // With too little room, every event gets fewer births.
    this.memory.floats[BLOCK.eventsPerBirth] = events / Math.min(count, this.room);
    this.memory.floats[BLOCK.eventDelay] = source.delay;
    this.spawn({ count, start: 0, step: 0 }, 'spawnFromEvents');
  }

  private get room(): number {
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

  private measure(): void {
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
