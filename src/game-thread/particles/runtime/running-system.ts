import { TwinloopError } from '../../../shared/errors.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import { MotionHistory } from '../../scene/motion-history.js';
import { GOLDEN_STEP, mix } from '../../values/random.js';
import type { EmitterHandle } from './emitter-handle.js';
import type { EmitterMemory } from './emitter-memory.js';
import type { EventStream } from './event-stream.js';
import type { ParticleSystem } from './particle-system.js';
import { callEach } from './renderer-set.js';
import { type EmitterStart, RunningEmitter, type SystemStep, WaitingEmitter } from './running-emitter.js';
import { type Arrival, SystemFrame } from './system-frame.js';

/** The step at a speed of 0. Kernels still run, to write records at rest, and they divide by it. */
const STILL_STEP = 1e-18;

let gpuCode: typeof import('./gpu/run-on-gpu.js') | undefined;

/** Counts the systems that a world has run. Component ids would not do: when one is reused depends on the renderer. */
class SystemCounter extends Component {
  readonly proxy = undefined;
  count = 0;
}

/** A particle system while it is in a world. Once complete, it takes no part in ticks. */
export class RunningSystem {
  readonly emitters: RunningEmitter[] = [];
  readonly frame = new SystemFrame();
  count = 0;
  readonly step: SystemStep;
  private readonly seed: number;
  private readonly history = new MotionHistory();
  private stopTicking: (() => void)[] = [];
  private prewarmSteps = 0;
  /** The seconds by which other speeds have put its time ahead of its count of steps. */
  private gained = 0;
  private moved = true;
  private arrival: Arrival = 'path';
  private teleports = NaN;
  /** Whether game code may be running with the particles in hand, and the memory to free when it returns. */
  private inStage = false;
  private readonly unfreed: EmitterMemory[] = [];

  constructor(
    private readonly system: ParticleSystem,
    private readonly link: ComponentLink,
  ) {
    const { world } = link;
    const { options, handles } = system;
    const counter = world.service(SystemCounter);
    this.seed = options.seed ?? mix(world.seed) + counter.count + 1;
    this.step = { dt: world.dt, number: 0, time: 0, restarts: 0, frame: this.frame, spawning: true, drawn: true };
    this.prewarm();
    // A world that is stepped by hand has no renderer.
    const forGpu = handles.filter(({ definition }) => link.renderSettings && definition.settings.simulation === 'gpu');
    try {
      this.start(handles, (start, handle) =>
        forGpu.includes(handle) ? new WaitingEmitter({ ...start, onCpu: false }) : new RunningEmitter(start),
      );
      if (forGpu.length > 0) this.moveToGpu(forGpu);
    } catch (error) {
      this.dispose();
      throw error;
    }
    if (options.seed === undefined) counter.count++;
    this.wake();
  }

  /** Starts emitters, each in the place of any that is there. By default they run on the CPU. */
  start(
    handles: readonly EmitterHandle[],
    create = (start: EmitterStart, _handle: EmitterHandle) => new RunningEmitter(start),
  ): void {
    const { system, link, emitters } = this;
    const { options } = system;
    for (const handle of handles) {
      const { definition, plan, index } = handle;
      const { settings } = definition;
      const { duration = options.duration, loops = options.loops, delay = options.delay } = settings;
      const seed = mix(mix(this.seed) + index * GOLDEN_STEP);
      const emitter = create(
        { system, link, settings, plan, timing: { duration, loops, delay }, seed, onCpu: true },
        handle,
      );
      const former = emitters[index];
      emitters[index] = emitter;
      if (!former) continue;
      emitter.requests = former.requests;
      emitter.renderers.hidden = former.renderers.hidden;
      this.frame.write(emitter.memory, settings.space);
      former.dispose();
      former.memory.dispose();
    }
    for (const { index, sources } of handles) {
      const emitter = emitters[index];
      const { memory } = emitter;
      memory.bindTables(link);
      for (const name of memory.plan.block.parameters.keys()) memory.setParameter(name, system.getParameter(name));
      for (const { module, source, kind } of sources) {
        const stream = emitters[source].memory.events.get(kind) as EventStream;
        emitter.sources.push({ module, stream, delay: source < index ? 0 : link.world.dt, owed: 0 });
      }
      if (emitter.onCpu) emitter.renderers.create();
    }
  }

  /** Starts emitters afresh on the CPU, between ticks. If they do not fit there, the system leaves its world. */
  fallBack(handles: readonly EmitterHandle[]): void {
    const { system, link } = this;
    try {
      this.start(handles);
    } catch (error) {
      link.world.remove(system);
      link.report(error as TwinloopError);
    }
    this.recount();
    if (this.count === 0 && system.state === 'active') this.prewarm();
  }

  /** Takes part in ticks, until the system completes. */
  wake(): void {
    if (this.stopTicking.length > 0) return;
    // Wherever it went while it was complete, no trail leads from there.
    this.moved = true;
    this.teleports = NaN;
    this.stopTicking = [
      this.link.on('simulate', () => this.simulate()),
      this.link.on('renderers', () => this.postSystemTick(this.step.dt)),
      this.link.on('complete', () => this.endTick()),
    ];
  }

  restart(): void {
    const wasSpawning = this.step.spawning && this.emitters.some(({ spawner }) => !spawner.finished);
    if (this.arrival === 'path') this.arrival = wasSpawning ? 'resume' : 'restart';
    if (this.emitters.every(({ isEmpty }) => isEmpty)) this.prewarm();
    for (const emitter of this.emitters) emitter.restart();
    this.moved = true;
    this.wake();
  }

  clear(): void {
    this.moved = true;
    this.arrival = 'restart';
    for (const emitter of this.emitters) emitter.clear();
    this.recount();
  }

  onMove(): void {
    this.moved = true;
    for (const { settings, renderers } of this.emitters) if (settings.space === 'local') renderers.frameChanged();
  }

  writeParameter(name: string): void {
    for (const { memory } of this.emitters) memory.setParameter(name, this.system.getParameter(name));
  }

  dispose(): void {
    const emitters = this.emitters.splice(0);
    this.recount();
    this.unfreed.push(...emitters.map(({ memory }) => memory));
    try {
      callEach(emitters, (emitter) => emitter.dispose());
    } finally {
      if (!this.inStage) this.endStage();
    }
  }

  private moveToGpu(handles: readonly EmitterHandle[]): void {
    const { link, emitters } = this;
    if (gpuCode) {
      gpuCode.runOnGpu(this, link, handles);
      return;
    }
    const moved = import('./gpu/run-on-gpu.js').then((code) => {
      gpuCode = code;
      if (emitters.length > 0) this.moveToGpu(handles);
    });
    link.holdFences(
      moved.catch((cause) => {
        link.report(new TwinloopError('ASSET_FETCH_FAILED', `GPU emitters run on the CPU, because of ${cause}`));
        if (emitters.length > 0) this.fallBack(handles);
      }),
    );
  }

  private prewarm(): void {
    this.prewarmSteps = Math.round(this.system.options.prewarm / this.link.world.dt);
  }

  private simulate(): void {
    const { step, frame, emitters } = this;
    const { world } = this.link;
    const { speed } = this.system;
    const placed = this.moved ? this.system.transformNode : undefined;
    const arrival = placed && placed.teleports !== this.teleports ? 'teleport' : this.arrival;
    if (arrival !== 'path') step.restarts++;
    if (placed) this.history.write(placed, this.link, frame.motion, 0);
    frame.advance(placed?.worldPose, arrival, world);
    this.moved = false;
    this.arrival = 'path';
    if (placed) this.teleports = placed.teleports;
    if (frame.rebased) for (const emitter of emitters) emitter.shift(frame.originShift);
    step.spawning = this.system.state === 'active';
    this.inStage = true;
    let thrown: { error: unknown } | undefined;
    do {
      step.drawn = this.prewarmSteps === 0;
      const stepSpeed = step.drawn ? speed : 1;
      step.dt = Math.max(world.dt * stepSpeed, STILL_STEP);
      if (stepSpeed > 0) {
        this.gained += step.dt - world.dt;
        step.time = ++step.number * world.dt + this.gained;
      }
      for (const emitter of emitters) {
        // The others step all the same, or their last events would be heard twice.
        try {
          emitter.step(step);
        } catch (error) {
          thrown ??= { error };
        }
      }
    } while (this.prewarmSteps > 0 && this.prewarmSteps--);
    this.recount();
    this.endStage();
    if (thrown) throw thrown.error;
  }

  private postSystemTick(dt: number): void {
    this.inStage = true;
    try {
      for (const emitter of this.emitters) emitter.renderers.postSystemTick(dt);
      for (const handle of this.system.handles) handle.deliverEvents();
    } finally {
      this.endStage();
    }
  }

  private endStage(): void {
    this.inStage = false;
    while (this.unfreed.length > 0) this.unfreed.pop()?.dispose();
  }

  private endTick(): void {
    const { system } = this;
    if (this.count > 0) return;
    for (const { spawner, busy } of this.emitters) if (busy || (system.state === 'active' && !spawner.finished)) return;
    system.currentState = 'complete';
    for (const stop of this.stopTicking.splice(0)) stop();
    this.clear();
    try {
      for (const hook of [...system.completionHooks]) hook();
    } finally {
      if (system.options.autoDestroy && system.state === 'complete') system.world?.remove(system);
    }
  }

  recount(): void {
    let count = 0;
    for (const emitter of this.emitters) count += emitter.count;
    this.link.vitals.add('particles', count - this.count);
    this.count = count;
  }
}
