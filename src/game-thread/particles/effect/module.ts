import { checkFunction, withDefaults } from '../../../shared/check.js';
import type { Float, Int } from '../../kernels/expression/values.js';
import { configure, type Editable } from '../../values/schema.js';
import type { Attribute } from './attributes.js';
import type { EventKind } from './emitter-block.js';
import type { FloatInput } from './inputs.js';
import type { ModuleContext, SourceEvent } from './module-context.js';
import type { Particle } from './particle.js';
import type { ParticleColumns } from './particle-columns.js';

/** Builds a module's expressions. It runs a few times when an emitter is defined, and never for a particle. */
export type ModuleBuilder = (p: Particle, context: ModuleContext) => void;

export interface ModuleOptions {
  /**
   * A late init module runs once the newborn is placed in the emitter's frame; the others work in the system's own
   * space. A late update module runs once the particle has moved, as a collider must.
   */
  late?: boolean;
}

export interface KernelModule<Stage extends 'init' | 'update'> extends Editable<KernelModule<Stage>> {
  readonly name: string;
  readonly stage: Stage;
  readonly late: boolean;
  readonly build: ModuleBuilder;
  /** @internal What runs in its place on the GPU, which alone can do its work. */
  readonly onGpu?: ModuleBuilder;
}

export interface ColumnModule extends Editable<ColumnModule> {
  readonly name: string;
  readonly stage: 'update';
  readonly attributes: readonly Attribute[];
  /** `all` are the emitter's column modules, for those that must work together. */
  readonly run: (columns: ParticleColumns, count: number, dt: number, all: readonly ColumnModule[]) => void;
  /** Expressions that run once all column modules have, to act on what they found. */
  readonly finish?: ModuleBuilder;
  /** @internal Late expressions that do its work on the GPU. */
  readonly onGpu?: ModuleBuilder;
}

/** Births that are evenly spaced in time. */
export interface Births {
  count: number;
  /** Seconds from the start of the tick to the first, and from each to the next. */
  start: number;
  step: number;
}

/**
 * A stretch of an emitter's timeline that lies inside one tick and one loop. Its numbers travel in fields, because as
 * arguments each would be boxed, for every system in every tick.
 */
export interface SpawnSpan {
  /** Seconds since the loop began. */
  from: number;
  to: number;
  /** Seconds from the start of the tick to `from`. */
  offset: number;
  /** The system's, in metres a second. */
  speed: number;
  /** The module's, as a mean over the stretch. */
  amount: number;
  /** @internal The same at one time of the loop. */
  amountAt(time: number): number;
  /** Fill it in, then call `spawn`. */
  readonly births: Births;
  spawn(): void;
}

export interface SpawnModule extends Editable<SpawnModule> {
  readonly name: string;
  readonly stage: 'spawn';
  /** Worked out for the emitter as a whole: its age and lifetime are the loop's time and duration. */
  readonly amount: FloatInput;
  /** The time in a loop after which it gives no more births. */
  readonly lastBirth: number;
  /** The latest time that its settings name, which must lie inside the loop. */
  readonly lastSetTime?: number;
  /** Makes the state of one running emitter. */
  readonly start?: () => (span: SpawnSpan) => void;
  /** Gives `amount` births for each event of another emitter. */
  readonly trigger?: { emitter: string; on: EventKind };
  /** @internal Reads the event of a birth. It comes with the module, so that other programs need not download it. */
  readonly eventOf?: (birthIndex: Int) => SourceEvent & { timeLeft: Float };
  /** @internal Gives the births of one tick's events, for the same reason. */
  feed?(emitter: never, source: never): void;
}

export type InitModule = KernelModule<'init'>;
export type UpdateModule = KernelModule<'update'> | ColumnModule;

/**
 * A module that sets up each newborn.
 *
 * @example
 * const tall = initModule('tall', (p, { random }) => p.scale.assign([1, random().add(1), 1]));
 */
export function initModule(name: string, build: ModuleBuilder, options?: ModuleOptions): InitModule {
  return kernelModule('init', name, build, options);
}

/**
 * A module that changes each particle in every tick. It is compiled into the same kernel as the built-in ones.
 *
 * @example
 * const rise = updateModule('rise', (p, { dt }) => p.velocity.assign(p.velocity.add(vec3(0, dt, 0))));
 */
export function updateModule(name: string, build: ModuleBuilder, options?: ModuleOptions): UpdateModule {
  return kernelModule('update', name, build, options);
}

/** Plain code over the typed arrays of `attributes`, for what expressions cannot say. It runs after the kernels. */
export function columnModule(
  name: string,
  attributes: readonly Attribute[],
  run: (columns: ParticleColumns, count: number, dt: number) => void,
): ColumnModule {
  checkFunction(`the body of module "${name}"`, run);
  return configure(name, {}, {}, () => ({ name, stage: 'update' as const, attributes, run }));
}

function kernelModule<Stage extends 'init' | 'update'>(
  stage: Stage,
  name: string,
  build: ModuleBuilder,
  options: ModuleOptions = {},
): KernelModule<Stage> {
  const { late } = withDefaults(`module "${name}"`, options, { late: false });
  checkFunction(`the body of module "${name}"`, build);
  return configure(name, {}, {}, () => ({ name, stage, late, build }));
}
