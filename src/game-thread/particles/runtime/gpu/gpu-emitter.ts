import { CALL, MEASURE, STEP, WINDOW } from '../../../../shared/particles/gpu/effect.js';
import type { Kernel } from '../../../kernels/compiler/kernel-cache.js';
import { BLOCK, type EventKind } from '../../effect/emitter-block.js';
import type { EncodedKernel } from '../../plan/gpu-kernel.js';
import type { GpuPlan } from '../../plan/gpu-plan.js';
import { type EmitterStart, type EventSource, RunningEmitter, type SystemStep } from '../running-emitter.js';
import { Census, ticksToOutlive } from './census.js';
import type { GpuEffect, Member } from './gpu-effect.js';
import { MeasuredBounds } from './measured-bounds.js';

/** What the GPU emitters of one system share. They write one step between them, in their order. */
export interface GpuGroup {
  readonly effect: GpuEffect;
  readonly member: Member;
  readonly emitters: GpuEmitter[];
  /** Whether a step is being written, and whether any particle may have been alive after the last. */
  writing: boolean;
  alive: boolean;
  /** The last step with births that came from no event. */
  lastBirths: number;
}

const births = { count: 0, start: 0, step: 0 };

/** An emitter whose kernels run on the GPU. It keeps its timeline, and writes down each call for the renderer to make. */
export class GpuEmitter extends RunningEmitter {
  /** The emitter and the kind of event of each of its `sources`. */
  readonly feeders: { emitter: GpuEmitter; kind: EventKind }[] = [];
  /** Until this step, particles that events gave birth to may be alive. */
  fedUntil = -1;
  private readonly census: Census;
  private readonly measured = new MeasuredBounds(this.bounds);
  private current!: SystemStep;
  /** Where this step's `WINDOW` is being written, and the slots in the last one. */
  private window = 0;
  private windowSlots = 0;
  /** Measurements of steps up to these are out of date: the census has started again since, or the origin has moved. */
  private countedFrom = 0;
  private shiftedAfter = 0;

  constructor(
    start: EmitterStart,
    private readonly gpu: GpuPlan,
    private readonly group: GpuGroup,
  ) {
    super({ ...start, plan: gpu.plan, onCpu: false });
    this.census = new Census(gpu.lifespan, start.link.world.dt);
    const spawn: Kernel = (_block, first, end) => this.writeBirths(end - first);
    Object.assign(this.kernels, {
      update: () => this.writeUpdate(),
      spawnWhileTurning: spawn,
      spawn: (block: number, first: number, end: number) => {
        // The one shader would follow the bend of the path, which the CPU does only while the system turns.
        this.memory.floats.fill(0, BLOCK.bend, BLOCK.bend + 3);
        return spawn(block, first, end);
      },
    });
  }

  override get busy(): boolean {
    return super.busy || (this.mayBeAlive && (this.feeders.length > 0 || !this.census.hasExpired));
  }

  get mayBeAlive(): boolean {
    return this.census.buried < this.census.born || this.fedUntil >= (this.current?.number ?? 0);
  }

  override step(step: SystemStep): void {
    const { group, measured } = this;
    const { writer } = group.effect;
    this.current = step;
    if (this.disposed) return;
    if (this === group.emitters[0]) {
      writer.length = 0;
      writer.words[writer.add(STEP.stride) + STEP.essential] = Number(step.frame.rebased);
      group.writing = true;
    }
    this.window = writer.add(WINDOW.stride);
    writer.words[this.window + WINDOW.calls] = 0;
    if (!this.mayBeAlive || step.frame.jumped || this.requests.length > 0) measured.disturbedAt = step.number;
    try {
      super.step(step);
    } finally {
      this.writeWindow();
      this.memory.floats.fill(0, this.gpu.word.shiftX, this.gpu.word.shiftZ + 1);
      if (this === group.emitters.at(-1)) this.endStep();
    }
  }

  /** Takes its `MEASURE`, which is of the step with that number. */
  takeMeasure(values: Float64Array, at: number, step: number): void {
    if (step <= this.countedFrom) return;
    this.census.correct(values, at);
    if (step > this.shiftedAfter) this.measured.take(values, at, step);
    if (this.feeders.length === 0) this.census.buryBefore(values[at + MEASURE.firstId]);
  }

  /** Notes that none of its particles is left. */
  forgetParticles(): void {
    this.restartCensus(this.current?.number ?? 0);
    this.fedUntil = -1;
    this.windowSlots = 0;
  }

  override shift(originShift: readonly number[]): void {
    if (this.settings.space === 'local') return;
    this.memory.setFloats(this.gpu.word.shiftX, originShift);
    this.measured.shift(originShift);
    this.shiftedAfter = this.current?.number ?? 0;
    this.renderers.frameChanged();
  }

  override clear(): void {
    const { group } = this;
    group.writing = group.alive = false;
    group.effect.restart(group.member);
    this.forgetParticles();
    this.measured.clear();
    super.clear();
  }

  override dispose(): void {
    const { effect, member, emitters } = this.group;
    super.dispose();
    if (this !== emitters.at(-1)) return;
    effect.leave(member);
    this.link.release(effect);
  }

  /** Where the game cannot foresee deaths, the GPU alone drops births: those whose slots are taken. */
  override get room(): number {
    const taken = this.gpu.lifespan.predictable ? this.census.foreseen : 0;
    return Math.max(Math.min(this.settings.capacity - taken, this.birthsLeft), 0);
  }

  protected override measure(): void {}

  protected override spawnFromEvents(source: EventSource): void {
    const { gpu, memory, current } = this;
    const index = this.sources.indexOf(source);
    const { emitter: feeder, kind } = this.feeders[index];
    const amount = Math.min(this.spawner.amountOf(source.module), this.settings.capacity);
    if (feeder.windowSlots === 0 || amount === 0) return;
    const perEvent = Math.ceil(amount);
    const groups = Math.floor(gpu.slots / perEvent);
    const { word } = gpu;
    memory.ints[word.base] = this.group.member.index * feeder.gpu.slots;
    memory.ints[word.ring] = feeder.gpu.slots;
    memory.ints[word.first] = feeder.windowStart % feeder.gpu.slots;
    memory.ints[word.slots] = feeder.windowSlots;
    memory.ints[word.phase] = feeder.windowStart % groups;
    memory.ints[word.groups] = groups;
    memory.ints[word.perEvent] = perEvent;
    memory.floats[word.amount] = amount;
    memory.ints[word.layer] = feeder.gpu.eventLayers.get(kind) as number;
    memory.ints[BLOCK.firstId] = 0;
    memory.floats[BLOCK.eventDelay] = source.delay;
    this.writeCall(gpu.kernels.spawnFromEvents as EncodedKernel, index, 0, groups * perEvent);
    this.fedUntil = current.number + ticksToOutlive(gpu.lifespan, current.dt);
    this.measured.disturbedAt = current.number;
    const events = kind === 'death' ? feeder.census.deaths : kind === 'birth' ? feeder.census.births : 0;
    births.count = Math.max(events, 0) * amount;
    births.start = births.step = 0;
    this.census.expect(births);
    this.count = this.estimate;
  }

  private get estimate(): number {
    const { census, feeders, settings } = this;
    const most = feeders.length > 0 ? Infinity : census.born - census.buried;
    return this.mayBeAlive && !(census.hasExpired && most < Infinity)
      ? Math.min(census.count, settings.capacity, most)
      : 0;
  }

  /** Counts births, so it goes on past the ring's length. A sub-emitter's window is the whole ring. */
  private get windowStart(): number {
    return this.feeders.length > 0 ? 0 : this.census.born - this.windowSlots;
  }

  private restartCensus(lastStep: number): void {
    this.census.clear();
    this.countedFrom = lastStep;
  }

  private writeUpdate(): number {
    const { census, memory } = this;
    const { word, kernels } = this.gpu;
    census.advance();
    if (this.windowSlots > 0 && !this.mayBeAlive) this.restartCensus(this.current.number - 1);
    memory.ints[word.generation] = this.group.member.generation;
    memory.ints[word.firstId] = census.buried;
    memory.ints[word.ids] = this.feeders.length > 0 ? -1 : Math.min(census.born - census.buried, 2 ** 32 - 1);
    this.writeRow(kernels.update);
    return this.estimate;
  }

  private writeBirths(count: number): number {
    const { census, gpu, group, current } = this;
    births.count = count;
    births.start = this.memory.floats[BLOCK.birthStart];
    births.step = this.memory.floats[BLOCK.birthStep];
    this.writeCall(gpu.kernels.spawn, -1, census.born % gpu.slots, count);
    census.add(births);
    group.lastBirths = current.number;
    group.effect.writer.words[STEP.essential] = 1;
    // A burst may come long after the last, whose particles have gone elsewhere.
    if (births.step === 0) this.measured.disturbedAt = current.number;
    return this.estimate;
  }

  private writeCall(kernel: EncodedKernel, source: number, firstSlot: number, slots: number): void {
    const { writer } = this.group.effect;
    const at = writer.add(CALL.stride);
    writer.words[at + CALL.source] = source;
    writer.words[at + CALL.firstSlot] = firstSlot;
    writer.words[at + CALL.slots] = slots;
    writer.words[this.window + WINDOW.calls]++;
    this.writeRow(kernel);
  }

  private writeRow(kernel: EncodedKernel): void {
    const { memory } = this;
    const { rowKernels, rowPointer, writer } = this.group.effect;
    memory.ints[this.gpu.word.row] = rowPointer;
    (rowKernels.get(kernel) as Kernel)(memory.block, 0, 1);
    writer.copy(memory.heap.u32, rowPointer / 4, kernel.rowWords);
  }

  private writeWindow(): void {
    const { census, window, gpu } = this;
    const { words, floats } = this.group.effect.writer;
    const ids = census.born - census.buried;
    this.windowSlots = this.feeders.length > 0 && this.mayBeAlive ? gpu.slots : Math.min(ids, gpu.slots);
    words[window + WINDOW.firstSlot] = this.windowStart % gpu.slots;
    words[window + WINDOW.slots] = this.windowSlots;
    words[window + WINDOW.firstId] = census.buried;
    words[window + WINDOW.ids] = ids;
    floats[window + WINDOW.expected] = census.expected;
    floats[window + WINDOW.expected + 1] = census.expected - Math.fround(census.expected);
    this.measured.write(floats, window, this.current);
  }

  /** A step that finds no particle and leaves none is not sent. */
  private endStep(): void {
    const { group } = this;
    const { effect, member, emitters, alive: wasAlive } = group;
    if (!group.writing || this.disposed) return;
    group.alive = group.writing = false;
    for (const { windowSlots } of emitters) group.alive ||= windowSlots > 0;
    const { words, length } = effect.writer;
    words[STEP.words] = length;
    words[STEP.number] = this.current.number;
    words[STEP.tick] = this.link.world.tick;
    if (group.alive || wasAlive) effect.addStep(member);
    if (!group.alive) member.history.clear();
  }
}
