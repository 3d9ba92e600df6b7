// The way into the GPU simulation, which a game downloads when it first adds a GPU emitter.
import { MEASURE } from '../../../../shared/particles/gpu/effect.js';
import type { ComponentLink } from '../../../core/component-link.js';
import { serialOf } from '../../../values/serial.js';
import type { EmitterPlan } from '../../plan/emitter-plan.js';
import { GpuPlan } from '../../plan/gpu-plan.js';
import type { EmitterHandle } from '../emitter-handle.js';
import type { RunningEmitter } from '../running-emitter.js';
import type { RunningSystem } from '../running-system.js';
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

  const waited = handles.map(({ index }) => running.emitters[index].missed);
  const effect = useEffect(link, key, parts);
  const emitters: GpuEmitter[] = [];
  const member = effect.join({
    onMeasure: watchForEnd(() => group),
    onRefusal() {
      refused.add(key);
      running.start(handles);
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

  catchUp(running, emitters, waited);
}

/** Takes the steps that passed during the download, along the path that the system took. */
function catchUp(running: RunningSystem, emitters: GpuEmitter[], waited: RunningEmitter['missed'][]): void {
  const { frame } = running;
  const { changed, distance } = frame;
  const step = { ...running.step, number: 0 };
  frame.changed = false;
  while (step.number < running.step.number) {
    step.time = ++step.number * step.dt;
    for (const [part, emitter] of emitters.entries()) {
      const missed = waited[part].at(step.number - running.step.number - 1) ?? waited[part][0];
      [step.spawning, frame.distance] = missed;
      emitter.memory.ints.set(missed[2]);
      emitter.step(step);
    }
  }
  Object.assign(frame, { changed, distance });
  running.recount();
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
