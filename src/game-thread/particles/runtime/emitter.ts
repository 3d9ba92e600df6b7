import { checkChoice, checkNumber, invalid, withDefaults } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { Attribute } from '../effect/attributes.js';
import { EVENT_KINDS, type EventKind } from '../effect/emitter-block.js';
import type { InitModule, SpawnModule, UpdateModule } from '../effect/module.js';
import type { Space } from '../effect/module-context.js';
import { checkTiming, TIMING_NAMES, type Timing } from '../effect/timeline.js';
import { EmitterPlan } from '../plan/emitter-plan.js';
import type { ParticleRenderer } from './renderer.js';

export interface EmitterOptions extends Partial<Timing> {
  /** For errors, sub-emitters and `system.emitter(name)`. */
  name?: string;
  /** The most particles that live at once. Births past it are dropped and counted. */
  capacity: number;
  space?: Space;
  /** Where its modules run. The GPU takes millions of particles, but game code cannot see them there. */
  simulation?: 'cpu' | 'gpu';
  spawn?: readonly SpawnModule[];
  init?: readonly InitModule[];
  update?: readonly UpdateModule[];
  render?: readonly ParticleRenderer[];
  /** Attributes for game code to read and write, besides those that modules write. */
  attributes?: readonly Attribute[];
  /** The events that game code wants to hear of. */
  events?: readonly EventKind[];
}

export type EmitterSettings = Required<Omit<EmitterOptions, keyof Timing>> & Partial<Timing>;

const GPU_RENDERERS = ['sprites', 'meshes', 'trails'];
const STAGES = ['spawn', 'init', 'update', 'render'] as const;

/** A checked description of particles. It holds none, and any number of systems may share it. */
export class Emitter {
  private readonly plans = new Map<string, EmitterPlan>();

  /** @internal */
  constructor(readonly settings: Readonly<EmitterSettings>) {
    this.plan([]);
  }

  /** @internal */
  get rendererParameters(): string[] {
    return this.settings.render.flatMap((renderer) => renderer.parameters ?? []);
  }

  /** A copy with other options. */
  with(changes: Partial<EmitterOptions>): Emitter {
    return emitter({ ...this.settings, ...changes });
  }

  /** @internal Its layout and kernels, in a system whose other emitters feed on `wanted`. */
  plan(wanted: readonly EventKind[]): EmitterPlan {
    const events = EVENT_KINDS.filter((kind) => wanted.includes(kind) || this.settings.events.includes(kind));
    const plan = this.plans.get(events.join()) ?? new EmitterPlan(this.settings, events);
    this.plans.set(events.join(), plan);
    return plan;
  }
}

/**
 * Describes an emitter. Its modules are checked now, and compiled when a system first uses it.
 *
 * @example
 * const sparks = emitter({ capacity: 1000, spawn: [rate(500)], init: [lifetime(2)], render: [sprites()] });
 */
export function emitter(options: EmitterOptions): Emitter {
  const lists = { spawn: [], init: [], update: [], render: [], attributes: [], events: [] };
  const defaults = { name: 'emitter', space: 'world' as const, simulation: 'cpu' as const, ...lists };
  const settings: EmitterSettings = withDefaults('emitter()', options, defaults, ['capacity', ...TIMING_NAMES]);
  const { name } = settings;
  const label = (option: string) => `"${option}" of emitter "${name}"`;
  checkNumber(label('capacity'), settings.capacity, { integer: true, min: 0 });
  checkChoice(label('space'), settings.space, ['world', 'local']);
  checkChoice(label('simulation'), settings.simulation, ['cpu', 'gpu']);
  checkTiming(settings, label);
  for (const list of Object.keys(lists) as (keyof typeof lists)[]) {
    if (!Array.isArray(settings[list])) throw invalid(label(list), 'an array', settings[list]);
    settings[list] = [...settings[list]] as never;
  }
  for (const kind of settings.events) checkChoice(label('events'), kind, EVENT_KINDS);
  for (const listed of settings.attributes) {
    if (!(listed instanceof Attribute)) throw invalid(`each of ${label('attributes')}`, 'an attribute', listed);
  }
  for (const stage of STAGES) {
    for (const module of settings[stage]) {
      if (!STAGES.includes(module?.stage))
        throw invalid(`each of ${label(stage)}`, 'what a module returns when called', module);
      if (module.stage === stage) continue;
      const message = `"${module.name}" belongs in the ${module.stage} list of emitter "${name}", but is in ${stage}.`;
      throw new TwinloopError('INVALID_ARGUMENT', message);
    }
  }
  for (const list of ['attributes', 'events'] as const)
    if (settings[list].length > 0) checkOnCpu(settings, `"${list}"`);
  for (const module of settings.update) {
    if ('run' in module && !module.onGpu) checkOnCpu(settings, `"${module.name}"`);
    if ('build' in module && module.onGpu)
      checkChoice(`${label('simulation')}, for "${module.name}",`, settings.simulation, ['gpu']);
  }
  for (const { name } of settings.render) if (!GPU_RENDERERS.includes(name)) checkOnCpu(settings, `"${name}"`);
  return new Emitter(settings);
}

/** @internal Refuses a GPU emitter to a `user` that needs its particles. */
export function checkOnCpu({ simulation, name }: EmitterSettings, user: string): void {
  if (simulation === 'cpu') return;
  const message = `${user} needs the particles of emitter "${name}" on the CPU. Do without it, or set simulation: 'cpu'.`;
  throw new TwinloopError('INVALID_ARGUMENT', message);
}
