import type { Matrix4 } from 'three';
import {
  checkBoolean,
  checkFunction,
  checkNumber,
  invalid,
  listNames,
  show,
  withDefaults,
} from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { MOTION, POSE } from '../../../shared/pose.js';
import type { ComponentLink } from '../../core/component-link.js';
import { SceneComponent } from '../../scene/scene-component.js';
import { refuseExtra } from '../effect/arguments.js';
import type { Space } from '../effect/module-context.js';
import { checkTiming, TIMING_DEFAULTS, type Timing } from '../effect/timeline.js';
import { Emitter } from './emitter.js';
import { EmitterHandle } from './emitter-handle.js';
import { RunningSystem } from './running-system.js';

/** The timing is that of every emitter which has none of its own. */
export interface ParticleSystemOptions extends Partial<Timing> {
  /** By default each system gets its own, from the world's seed and the order in which systems are added. */
  seed?: number;
  /** Seconds to simulate in its first tick, so that it starts as if it had been running. */
  prewarm?: number;
  /** Leave the world on completion. */
  autoDestroy?: boolean;
  /** How fast its time runs. */
  speed?: number;
  parameters?: Readonly<Record<string, unknown>>;
}

export const PARTICLE_SYSTEM_DEFAULTS = {
  ...TIMING_DEFAULTS,
  prewarm: 0,
  autoDestroy: false,
  speed: 1,
  parameters: {},
};

/**
 * An inactive system spawns nothing by itself, and its particles live on. A cleared one has none left. Either becomes
 * complete at the end of the first tick that leaves it with no particle and no birth to come.
 */
export type SystemState = 'active' | 'inactive' | 'cleared' | 'complete';

const MAX_PREWARM_SECONDS = 600;
const MAX_SPEED = 100;
const AT_REST = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];

/**
 * Runs emitters at a place in the world. It is active from the moment that it is added.
 *
 * @example
 * world.add(new ParticleSystem([flash, smoke], { autoDestroy: true })).position.copy(hit);
 */
export class ParticleSystem extends SceneComponent {
  readonly proxy = undefined;
  /** @internal */
  readonly options: ParticleSystemOptions & typeof PARTICLE_SYSTEM_DEFAULTS;
  /** @internal */
  readonly handles: readonly EmitterHandle[];
  /** @internal */
  readonly completionHooks = new Set<() => void>();
  /** @internal */
  running: RunningSystem | undefined;
  /** @internal */
  currentState: SystemState = 'active';
  private readonly parameters = new Map<string, unknown>();
  private soloed: EmitterHandle | undefined;
  private motion: Float64Array | undefined;
  /** The tick whose move `motion` holds, or NaN while a move is not in it yet. */
  private motionTick = NaN;
  private currentSpeed = 1;

  constructor(emitters: readonly Emitter[], options: ParticleSystemOptions = {}) {
    super();
    if (!Array.isArray(emitters) || !emitters.every((each) => each instanceof Emitter)) {
      throw invalid("a particle system's emitters", 'an array of what emitter() returns', emitters);
    }
    this.options = withDefaults('ParticleSystem', options, PARTICLE_SYSTEM_DEFAULTS, ['seed']);
    const { seed = 0, prewarm, autoDestroy, parameters } = this.options;
    checkTiming(this.options, (option) => option);
    checkNumber('seed', seed, { integer: true });
    checkNumber('prewarm', prewarm, { min: 0, max: MAX_PREWARM_SECONDS });
    checkBoolean('autoDestroy', autoDestroy);
    const endless = ({ settings }: Emitter) => (settings.duration ?? this.options.duration) === Infinity;
    const loopsInVain = emitters.some((each) => endless(each) && (each.settings.loops ?? 1) > 1);
    if (loopsInVain || (this.options.loops > 1 && emitters.every(endless))) {
      throw invalid('duration', 'finite where loops are asked for, or the first loop never ends', Infinity);
    }
    this.handles = emitters.map((definition, index) => new EmitterHandle(this, definition, index));
    for (const handle of this.handles) handle.findSources();
    for (const { plan, definition } of this.handles)
      plan.checkDuration(definition.settings.duration ?? this.options.duration);
    this.speed = this.options.speed;
    for (const [name, value] of Object.entries(parameters)) this.setParameter(name, value);
  }

  get state(): SystemState {
    return this.currentState;
  }

  /** How fast its time runs, from the next tick on. At 0 its particles stand still, as in a hit-stop. */
  get speed(): number {
    return this.currentSpeed;
  }

  set speed(speed: number) {
    checkNumber('speed', speed, { min: 0, max: MAX_SPEED });
    // Their shaders and their count of lives are made for the world's step.
    if (speed !== 1 && this.handles.some(({ definition }) => definition.settings.simulation === 'gpu')) {
      throw invalid('speed', '1 in a system with a GPU emitter', speed);
    }
    this.currentSpeed = speed;
  }

  /** Live particles, over all emitters. */
  get count(): number {
    return this.running?.count ?? 0;
  }

  /** An emitter of this system, by name or by place in the list. */
  emitter(which: string | number = 0): EmitterHandle {
    const found = this.handles.filter((handle, index) => which === index || which === handle.name);
    if (found.length === 1) return found[0];
    const names = listNames(this.handles.map(({ name }) => name));
    const problem = found.length > 1 ? 'several emitters called' : 'no emitter';
    throw new TwinloopError(
      'INVALID_ARGUMENT',
      `this system has ${problem} ${show(which)}. Its emitters are ${names}.`,
    );
  }

  /** Starts the emitters' timelines again, where the system is in the next tick. Particles that are alive live on. */
  activate(): this {
    this.currentState = 'active';
    this.running?.restart();
    return this;
  }

  deactivate(): this {
    if (this.currentState === 'active') this.currentState = 'inactive';
    return this;
  }

  /** Removes every particle at once, and spawns no more. */
  clear(): this {
    if (this.currentState !== 'complete') this.currentState = 'cleared';
    this.running?.clear();
    return this;
  }

  /** Draws one emitter alone, or all again with no argument. The others go on simulating. */
  solo(which?: string | number): this {
    this.soloed = which === undefined ? undefined : this.emitter(which);
    this.onShownChange();
    return this;
  }

  /** Calls `callback` each time that the system completes. Returns a function that stops it. */
  onComplete(callback: () => void): () => void {
    checkFunction('callback', callback);
    const hook = () => callback();
    this.completionHooks.add(hook);
    return () => void this.completionHooks.delete(hook);
  }

  /** Changes a `parameter` from the next tick on, or a value that a renderer asks for by name, such as a model. */
  setParameter(name: string, value: unknown, ...extra: []): this {
    refuseExtra('setParameter', extra);
    const users = this.handles.flatMap(({ plan }) => plan.block.parameters.get(name) ?? []);
    if (users.length === 0 && !this.handles.some(({ definition }) => definition.rendererParameters.includes(name))) {
      const known = this.handles.flatMap(({ plan, definition }) => [
        ...plan.block.parameters.keys(),
        ...definition.rendererParameters,
      ]);
      const list = listNames(new Set(known), String);
      throw new TwinloopError('INVALID_ARGUMENT', `this system has no parameter ${show(name)}. It has: ${list}.`);
    }
    const components = users.map(({ parameter }) => parameter.read(value))[0];
    // A copy, so that changing the caller's vector afterwards changes nothing.
    this.parameters.set(name, components ? (components.length === 1 ? components[0] : [...components]) : value);
    this.running?.writeParameter(name);
    return this;
  }

  /** What was last set. Vectors and colours come back as arrays, colours in linear light. */
  getParameter(name: string): unknown {
    return this.parameters.get(name);
  }

  override onAdd(link: ComponentLink): void {
    this.running = new RunningSystem(this, link);
    if (this.currentState !== 'inactive') this.currentState = 'active';
    this.onMove();
    this.onShownChange();
  }

  override onRemove(): void {
    const { running } = this;
    this.running = undefined;
    running?.dispose();
  }

  /** @internal The matrix from an emitter's frame to the world, as it is now. */
  getFrameMatrix(space: Space, target: Matrix4): Matrix4 {
    const [x, y, z] = this.running?.frame.origin ?? AT_REST;
    return space === 'local' ? this.getWorldMatrix(target) : target.makeTranslation(x, y, z);
  }

  /** @internal Writes the `MOTION` record from an emitter's frame to the world. */
  writeFrame(space: Space, values: Float64Array, offset: number): void {
    const tick = this.link?.world.tick ?? 0;
    if (space === 'world') {
      values.set(AT_REST, offset + MOTION.current);
      values.set(this.running?.frame.origin ?? [], offset + MOTION.current + POSE.position);
    } else {
      this.motion ??= new Float64Array(MOTION.stride);
      if (Number.isNaN(this.motionTick)) {
        this.writeMotion(this.motion, 0);
        this.motionTick = tick;
      }
      values.set(this.motion, offset);
      if (this.motionTick === tick && !this.running?.frame.jumped) return;
    }
    values.copyWithin(offset + MOTION.previous, offset + MOTION.current, offset + MOTION.current + POSE.stride);
    values.fill(0, offset + MOTION.bend, offset + MOTION.bend + 3);
  }

  protected override onMove(): void {
    this.motionTick = NaN;
    this.running?.onMove();
  }

  protected override onShownChange(): void {
    for (const handle of this.handles) {
      handle.running?.renderers.setHidden(!this.shown || (this.soloed !== undefined && this.soloed !== handle));
    }
  }
}
