import { Box3, Matrix4 } from 'three';
import { checkFunction, checkNumber, invalid, withDefaults } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import type { Float, Numeric } from '../../kernels/expression/values.js';
import { type ColorLike, toRgba } from '../../values/color.js';
import { toTuple, type VectorLike } from '../../values/vector.js';
import { refuseExtra } from '../effect/arguments.js';
import { ATTRIBUTES, type Attribute } from '../effect/attributes.js';
import type { EventKind } from '../effect/emitter-block.js';
import type { ParticleColumns } from '../effect/particle-columns.js';
import type { EmitterPlan } from '../plan/emitter-plan.js';
import { checkOnCpu, type Emitter } from './emitter.js';
import { EventBatch } from './event-batch.js';
import { IdIndex } from './id-index.js';
import type { ParticleSystem } from './particle-system.js';
import type { RunningEmitter } from './running-emitter.js';

export interface SpawnOptions {
  /** By default, the system's. */
  position?: VectorLike;
  /** Values that the emitter's parameters have for these births alone, such as a shot's velocity. */
  parameters?: Record<string, unknown>;
}

const NO_ORIGIN = [0, 0, 0];

/** One emitter of one system, as game code sees it. Positions are in the world, or in the system if it is local. */
export class EmitterHandle {
  /** @internal The emitters whose events feed this one's spawn modules. */
  sources: { module: number; source: number; kind: EventKind }[] = [];
  /** The kinds of its events that other emitters feed on. */
  private readonly feeds: EventKind[] = [];
  private listeners: { kind: EventKind; listener: (events: EventBatch) => void }[] = [];
  private cachedPlan: EmitterPlan | undefined;
  private ids: IdIndex | undefined;
  private batch: EventBatch | undefined;

  /** @internal */
  constructor(
    private readonly system: ParticleSystem,
    readonly definition: Emitter,
    /** @internal */
    readonly index: number,
  ) {}

  get name(): string {
    return this.definition.settings.name;
  }

  get count(): number {
    return this.running?.count ?? 0;
  }

  /** Births that found it full. */
  get dropped(): number {
    return this.running?.dropped ?? 0;
  }

  /** The first `count` entries of each are the live particles. Positions are measured from `origin`. */
  get columns(): ParticleColumns {
    this.checkOnCpu();
    return this.inWorld().memory.columns;
  }

  /** Zero unless a world-space system has been more than 256 m from the world's origin. */
  get origin(): readonly number[] {
    return (this.definition.settings.space === 'world' && this.system.running?.frame.origin) || NO_ORIGIN;
  }

  /** A box in the world round all that it drew in the last tick. */
  getBounds(target = new Box3()): Box3 {
    if (!this.running?.count) return target.makeEmpty();
    target.min.fromArray(this.running.bounds);
    target.max.fromArray(this.running.bounds, 3);
    return target.applyMatrix4(this.running.memory.columns.getFrameMatrix(new Matrix4()));
  }

  /**
   * Gives birth to `count` particles in the next tick, at the system or at `position`, whatever its state. Returns
   * their ids, or none for a GPU emitter. The id of a birth that finds the emitter full never names a particle.
   */
  spawn(count: number, options: SpawnOptions = {}): number[] {
    const { position, parameters } = withDefaults('spawn()', options, { parameters: {} }, ['position']);
    checkNumber('count', count, { integer: true, min: 0 });
    const at = position && toTuple('position', position);
    const known = this.plan.block.parameters;
    const given = withDefaults('the parameters of spawn()', parameters, {}, [...known.keys()]);
    const overrides = [...known].flatMap(([name, { parameter }]): [string, number[]][] =>
      given[name] === undefined ? [] : [[name, [...parameter.read(given[name])]]],
    );
    const running = this.inWorld();
    const { simulation, capacity } = running.settings;
    const ids = Array<number>(simulation === 'gpu' ? 0 : Math.min(count, capacity));
    const firstId = running.takeIds(ids.length);
    for (let index = 0; index < ids.length; index++) ids[index] = (firstId + index) >>> 0;
    running.request({ count, firstId: ids[0], at, overrides });
    if (this.system.state !== 'active') this.system.currentState = 'inactive';
    this.system.running?.wake();
    return ids;
  }

  /** The index in `columns` of a live particle, or -1. */
  indexOf(id: number): number {
    const { running } = this;
    this.checkOnCpu();
    this.ids ??= new IdIndex();
    return running ? this.ids.find(id % 2 ** 32, running) : -1;
  }

  /** A live particle's attribute. */
  get<Value extends Numeric>(
    id: number,
    attribute: Attribute<Value>,
  ): (Value extends Float ? number : number[]) | undefined {
    const index = this.indexOf(id);
    if (index < 0) return undefined;
    const { memory } = this.inWorld();
    const stored = memory.columns.has(attribute) ? memory.columns.get(attribute) : undefined;
    const values = attribute.initial.map(
      (initial, axis) => (stored?.[axis][index] ?? Math.fround(initial)) + this.shiftOf(attribute, axis),
    );
    return (values.length === 1 ? values[0] : values) as never;
  }

  /** Returns whether the particle is alive. The change is drawn after the next simulation. */
  set<Value extends Numeric>(
    id: number,
    attribute: Attribute<Value>,
    value: Value extends Float ? number : VectorLike | ColorLike,
    ...extra: []
  ): boolean {
    refuseExtra('set', extra);
    const columns = this.columns.get(attribute);
    const given = (attribute as Attribute) === ATTRIBUTES.color ? toRgba('color', value as ColorLike) : value;
    const values = columns.length === 3 ? toTuple(attribute.name, given as VectorLike) : ([given].flat() as number[]);
    if (values.length !== columns.length || values.some((each) => typeof each !== 'number' || Number.isNaN(each))) {
      throw invalid(attribute.name, columns.length === 1 ? 'a number' : `${columns.length} numbers`, value);
    }
    const index = this.indexOf(id);
    if (index >= 0)
      for (const [axis, column] of columns.entries()) column[index] = values[axis] - this.shiftOf(attribute, axis);
    return index >= 0;
  }

  /** Ends a particle's life in the next simulation. Returns whether it was alive. */
  kill(id: number): boolean {
    return this.set(id, ATTRIBUTES.lifetime, 0);
  }

  /** Calls `listener` once in each tick that has such events, after the pools. Returns a function that stops it. */
  on(kind: EventKind, listener: (events: EventBatch) => void): () => void {
    this.checkOnCpu();
    if (!this.plan.streams.has(kind)) {
      const message = `emitter "${this.name}" keeps no "${kind}" events. List the kind in its events option.`;
      throw new TwinloopError('INVALID_ARGUMENT', message);
    }
    const entry = { kind, listener: checkFunction('listener', listener) };
    this.listeners = [...this.listeners, entry];
    return () => {
      this.listeners = this.listeners.filter((other) => other !== entry);
    };
  }

  /** @internal */
  get running(): RunningEmitter | undefined {
    return this.system.running?.emitters[this.index];
  }

  /** @internal */
  get plan(): EmitterPlan {
    this.cachedPlan ??= this.definition.plan(this.feeds);
    return this.cachedPlan;
  }

  /** @internal */
  findSources(): void {
    for (const [module, { trigger }] of this.definition.settings.spawn.entries()) {
      if (!trigger) continue;
      const source = this.system.emitter(trigger.emitter);
      for (const option of ['space', 'simulation'] as const) {
        if (source.definition.settings[option] === this.definition.settings[option]) continue;
        throw new TwinloopError(
          'INVALID_ARGUMENT',
          `emitter "${this.name}" feeds on "${source.name}", so both need the same ${option}.`,
        );
      }
      source.feeds.push(trigger.on);
      this.sources.push({ module, source: source.index, kind: trigger.on });
    }
  }

  /** @internal */
  deliverEvents(): void {
    for (const { kind, listener } of this.listeners) {
      const { running } = this;
      const stream = running?.memory.events.get(kind);
      if (!running || !stream?.count) continue;
      this.batch ??= new EventBatch();
      listener(this.batch.show(running.memory.heap, stream, this.origin));
    }
  }

  private checkOnCpu(): void {
    checkOnCpu(this.definition.settings, 'game code');
  }

  private shiftOf(attribute: Attribute, axis: number): number {
    return (attribute.previousOf ?? attribute) === ATTRIBUTES.position ? this.origin[axis] : 0;
  }

  private inWorld(): RunningEmitter {
    if (this.running) return this.running;
    throw new TwinloopError('INVALID_STATE', `emitter "${this.name}" has no particles until its system is in a world.`);
  }
}
