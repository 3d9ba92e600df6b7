import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import { MotionHistory } from '../../scene/motion-history.js';
import { GOLDEN_STEP, mix } from '../../values/random.js';
import type { EmitterMemory } from './emitter-memory.js';
import type { EventStream } from './event-stream.js';
import type { ParticleSystem } from './particle-system.js';
import { callEach } from './renderer-set.js';
import { RunningEmitter, type SystemStep } from './running-emitter.js';
import { type Arrival, SystemFrame } from './system-frame.js';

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
  private readonly step: SystemStep;
  private readonly history = new MotionHistory();
  private stopTicking: (() => void)[] = [];
  private prewarmSteps = 0;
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
    const seed = options.seed ?? mix(world.seed) + counter.count + 1;
    this.step = { dt: world.dt, number: 0, time: 0, restarts: 0, frame: this.frame, spawning: true, drawn: true };
    this.prewarm();
    try {
      for (const [index, { definition, plan }] of handles.entries()) {
        const { duration = options.duration, loops = options.loops, delay = options.delay } = definition.settings;
        const emitterSeed = mix(mix(seed) + index * GOLDEN_STEP);
        this.emitters.push(
          new RunningEmitter(system, link, definition.settings, plan, { duration, loops, delay }, emitterSeed),
        );
      }
      for (const [index, emitter] of this.emitters.entries()) {
        emitter.memory.bindTables(link);
        for (const name of emitter.memory.plan.block.parameters.keys()) this.writeParameter(name);
        for (const { module, source, kind } of handles[index].sources) {
          emitter.sources.push({
            module,
            stream: this.emitters[source].memory.events.get(kind) as EventStream,
            delay: source < index ? 0 : world.dt,
            owed: 0,
          });
        }
        emitter.renderers.create();
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
    if (options.seed === undefined) counter.count++;
    this.wake();
  }

  /** Takes part in ticks, until the system completes. */
  wake(): void {
    if (this.stopTicking.length > 0) return;
    // Wherever it went while it was complete, no trail leads from there.
    this.moved = true;
    this.teleports = NaN;
    this.stopTicking = [
      this.link.on('simulate', () => this.simulate()),
      this.link.on('renderers', (dt) => this.postSystemTick(dt)),
      this.link.on('complete', () => this.endTick()),
    ];
  }

  restart(): void {
    const wasSpawning = this.step.spawning && this.emitters.some(({ spawner }) => !spawner.finished);
    if (this.arrival === 'path') this.arrival = wasSpawning ? 'resume' : 'restart';
    for (const { spawner } of this.emitters) spawner.restart();
    this.moved = true;
    if (this.count === 0) this.prewarm();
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
    const value = this.system.getParameter(name);
    for (const { memory } of this.emitters) {
      const word = memory.plan.block.parameters.get(name)?.word;
      if (word !== undefined && value !== undefined) memory.setFloats(word, [value].flat() as number[]);
    }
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

  private prewarm(): void {
    this.prewarmSteps = Math.round(this.system.options.prewarm / this.step.dt);
  }

  private simulate(): void {
    const { step, frame, emitters } = this;
    const placed = this.moved ? this.system.transformNode : undefined;
    const arrival = placed && placed.teleports !== this.teleports ? 'teleport' : this.arrival;
    if (arrival !== 'path') step.restarts++;
    if (placed) this.history.write(placed, this.link, frame.motion, 0);
    frame.advance(placed?.worldPose, arrival, step);
    this.moved = false;
    this.arrival = 'path';
    if (placed) this.teleports = placed.teleports;
    if (frame.rebased) for (const emitter of emitters) emitter.shift(frame.originShift);
    step.spawning = this.system.state === 'active';
    this.inStage = true;
    let thrown: { error: unknown } | undefined;
    do {
      step.drawn = this.prewarmSteps === 0;
      step.time = ++step.number * step.dt;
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
    for (const { spawner, requests, sources } of this.emitters) {
      const birthsToCome = system.state === 'active' && !spawner.finished;
      if (birthsToCome || requests.length > 0 || sources.some(({ stream }) => stream.count > 0)) return;
    }
    system.currentState = 'complete';
    for (const stop of this.stopTicking.splice(0)) stop();
    this.clear();
    try {
      for (const hook of [...system.completionHooks]) hook();
    } finally {
      if (system.options.autoDestroy && system.state === 'complete') system.world?.remove(system);
    }
  }

  private recount(): void {
    let count = 0;
    for (const emitter of this.emitters) count += emitter.count;
    this.link.vitals.add('particles', count - this.count);
    this.count = count;
  }
}
