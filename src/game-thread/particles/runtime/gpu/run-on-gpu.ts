// The way into the GPU simulation, which a game downloads when it first adds a GPU emitter.
import { MEASURE } from '../../../../shared/particles/gpu/effect.js';
import type { ComponentLink } from '../../../core/component-link.js';
import { serialOf } from '../../../values/serial.js';
import type { EmitterPlan } from '../../plan/emitter-plan.js';
import { GpuPlan } from '../../plan/gpu-plan.js';
import type { EmitterHandle } from '../emitter-handle.js';
import type { MissedStep, WaitingEmitter } from '../running-emitter.js';
import type { RunningSystem } from '../running-system.js';
import type { SystemFrame } from '../system-frame.js';
import { GpuBatch } from './gpu-batch.js';
import { type EffectPart, GpuEffect } from './gpu-effect.js';
import { GpuEmitter, type GpuGroup } from './gpu-emitter.js';

const plans = new WeakMap<EmitterPlan, Map<number, GpuPlan>>();
/** The effects that a world's renderer could not run, by their keys. */
const refusals = new WeakMap<object, Set<string>>();

/** Puts GPU emitters in the place of those that waited for them, and makes up the steps that they missed. */
export function runOnGpu(running: RunningSystem, link: ComponentLink, handles: readonly EmitterHandle[]): void {
  const { world } = link;
  const partOf = (emitter: number) => handles.findIndex(({ index }) => index === emitter);
  const parts = handles.map(({ plan, sources }) => ({
    plan: planFor(plan, world.dt),
    sources: sources.map(({ source }) => partOf(source)),
  }));
  const key = `gpu ${parts.map(({ plan, sources }) => `${serialOf(plan)}<${sources}`)}`;
  const refused = refusals.get(world) ?? new Set();
  refusals.set(world, refused);
  if (refused.has(key)) {
    running.start(handles);
    return;
  }

  const waited = handles.map(({ index }) => (running.emitters[index] as WaitingEmitter).missed);
  const effect = useEffect(link, key, parts);
  const emitters: GpuEmitter[] = [];
  const member = effect.join({
    onMeasure: watchForEnd(() => group),
    onRefusal() {
      refused.add(key);
      running.fallBack(handles);
    },
  });
  const group: GpuGroup = { effect, member, emitters, writing: false, alive: false, lastBirths: 0 };
  // A system that fails to start disposes only the emitters that it has made.
  link.defer(() => effect.members[member.index] === member && effect.leave(member));
  running.start(handles, (start) => {
    emitters.push(new GpuEmitter(start, parts[emitters.length].plan, group));
    return emitters.at(-1) as GpuEmitter;
  });
  for (const [part, emitter] of emitters.entries()) {
    for (const { source, kind } of handles[part].sources)
      emitter.feeders.push({ emitter: emitters[partOf(source)], kind });
    emitter.renderers.create((view, renderer) => {
      view.joinGpuBatch = (options) => {
        const layers = parts[part].plan.records[renderer];
        const locate = (own: ComponentLink) => {
          own.use(effect.link?.sharing?.key, () => effect);
          return { effect: effect.link?.id as number, emitter: part, layers };
        };
        const batch = link.use(
          `gpu batch ${serialOf(effect)} ${part} ${renderer}`,
          () => new GpuBatch(options, locate),
        );
        view.setUniform(options.index, member.index);
        return batch.join(view, member.index, () => link.release(batch));
      };
    });
  }

  catchUp(emitters, waited);
  running.recount();
}

/** Makes the calls that a system's emitters missed during the download. Each has a list, and all are of the same calls. */
function catchUp(emitters: readonly GpuEmitter[], missed: readonly WaitingEmitter['missed'][]): void {
  // These are for the next tick.
  const requests = emitters.map((emitter) => emitter.requests.splice(0));
  let number = 0;
  let frame: SystemFrame | undefined;
  for (const [index, call] of missed[0].entries()) {
    if (typeof call === 'string') {
      for (const emitter of emitters) emitter[call]();
      continue;
    }
    if (call.frame !== frame && call.frame.rebased)
      for (const emitter of emitters) emitter.shift(call.frame.originShift);
    call.frame.changed ||= !frame;
    frame = call.frame;
    // The oldest step that was kept stands for all before it.
    while (number < call.number) {
      const step = { ...call, number: ++number, time: number * call.dt };
      for (const [part, emitter] of emitters.entries()) {
        const own = missed[part][index] as MissedStep;
        for (const [name, value] of own.parameters) emitter.memory.setParameter(name, value);
        emitter.requests = number === call.number ? own.requests : [];
        emitter.step(step);
      }
    }
  }
  for (const [part, emitter] of emitters.entries()) {
    const { memory, system } = emitter;
    emitter.requests = requests[part];
    for (const name of memory.plan.block.parameters.keys()) memory.setParameter(name, system.getParameter(name));
  }
}

function planFor(plan: EmitterPlan, dt: number): GpuPlan {
  const byStep = plans.get(plan) ?? new Map<number, GpuPlan>();
  const gpuPlan = byStep.get(dt) ?? new GpuPlan(plan, dt);
  plans.set(plan, byStep.set(dt, gpuPlan));
  return gpuPlan;
}

function useEffect(link: ComponentLink, key: string, parts: readonly EffectPart[]): GpuEffect {
  for (let overflow = 0; ; overflow++) {
    const effect = link.use(`${key} ${overflow}`, () => new GpuEffect(parts));
    if (!effect.isFull) return effect;
    link.release(effect);
  }
}

/** Hands measurements to a group's emitters. Events may be on their way, so only two that find nothing end them all. */
function watchForEnd(find: () => GpuGroup) {
  let emptySince = Infinity;
  return (values: Float64Array, first: number, step: number) => {
    const { emitters, lastBirths } = find();
    let count = 0;
    for (const [index, emitter] of emitters.entries()) {
      emitter.takeMeasure(values, first + index * MEASURE.stride, step);
      count += values[first + index * MEASURE.stride + MEASURE.count];
    }
    if (count > 0 || step < lastBirths) emptySince = Infinity;
    else if (emptySince < step && emptySince >= lastBirths) for (const emitter of emitters) emitter.forgetParticles();
    else emptySince = step;
  };
}
