import { bitsToFloat, isKnown } from '../../kernels/expression/node.js';
import { fold } from '../../kernels/expression/operations.js';
import { BLOCK } from '../effect/emitter-block.js';
import type { Births, SpawnModule, SpawnSpan } from '../effect/module.js';
import { Timeline, type Timing } from '../effect/timeline.js';
import type { AmountStep } from '../plan/emitter-plan.js';
import type { EmitterMemory } from './emitter-memory.js';

/** The bits of each step of the amount that is being worked out. */
const results = [0];
/** An amount that follows the loop is sampled at least this often in one, so that no peak falls between two ticks. */
const SAMPLES_PER_LOOP = 128;

/** Runs an emitter's spawn modules along its timeline. */
export class Spawner {
  private readonly timeline: Timeline;
  private runners: (ReturnType<NonNullable<SpawnModule['start']>> | undefined)[] = [];
  private readonly span: SpawnSpan;
  /** The one that is running. */
  private module = 0;

  constructor(
    private readonly modules: readonly SpawnModule[],
    private readonly memory: EmitterMemory,
    timing: Timing,
    spawn: (births: Births) => void,
  ) {
    this.timeline = new Timeline(timing);
    const births = { count: 0, start: 0, step: 0 };
    const amountAt = (time: number) => {
      memory.setClock(BLOCK.loopTime, time);
      return this.amountOf(this.module);
    };
    this.span = { from: 0, to: 0, offset: 0, speed: 0, amount: 0, amountAt, births, spawn: () => spawn(births) };
    memory.floats[BLOCK.duration] = timing.duration;
    this.restart();
  }

  /** Whether its timeline holds no more births. */
  get finished(): boolean {
    for (const { lastBirth } of this.modules) if (!this.timeline.isPast(lastBirth)) return false;
    return true;
  }

  restart(): void {
    this.timeline.restart();
    this.runners = this.modules.map((module) => module.start?.());
  }

  advance(step: { dt: number; frame: { distance: number } }): void {
    this.span.speed = step.frame.distance / step.dt;
    this.timeline.advance(step, this.span, this.visit);
  }

  /** A module's amount now. Anything but a finite, positive number counts as 0. */
  amountOf(module: number): number {
    const amount = bitsToFloat(this.evaluate(this.memory.plan.amounts[module]));
    return amount > 0 && amount < Infinity ? amount : 0;
  }

  private readonly visit = (): void => {
    const { span, runners } = this;
    const seconds = span.to - span.from;
    for (let module = 0; module < runners.length; module++) {
      const followsLoop = this.memory.plan.followsLoop[module];
      const samples = (followsLoop && Math.ceil((seconds / this.timeline.timing.duration) * SAMPLES_PER_LOOP)) || 1;
      this.module = module;
      span.amount = 0;
      for (let sample = 0.5; sample < samples; sample++) {
        this.memory.setClock(BLOCK.loopTime, span.from + (seconds * sample) / samples);
        span.amount += this.amountOf(module) / samples;
      }
      runners[module]?.(span);
    }
  };

  private evaluate(steps: readonly AmountStep[]): number {
    let bits = 0;
    for (let index = 0; index < steps.length; index++) {
      const { node, operands } = steps[index];
      const a = results[operands[0]];
      if (isKnown(node)) bits = node.value;
      else if (node.args.length === 0) bits = this.memory.ints[node.value];
      else if (node.op === 'load') bits = this.memory.heap.i32[a / 4];
      else bits = fold(node, a, results[operands[1]], results[operands[2]]);
      results[index] = bits;
    }
    return bits;
  }
}
