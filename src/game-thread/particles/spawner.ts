import { fold } from './compiler/fold.js';
import { BLOCK } from './emitter-block.js';
import type { EmitterMemory } from './emitter-memory.js';
import { bitsToFloat, type Node } from './expression/node.js';
import type { SpawnModule, SpawnSpan } from './module.js';
import { Timeline, type Timing } from './timeline.js';

/** Runs an emitter's spawn modules along its timeline. */
export class Spawner {
  private readonly timeline: Timeline;
  private runners: (ReturnType<NonNullable<SpawnModule['start']>> | undefined)[] = [];
  private readonly span: SpawnSpan;
  private spanOffset = 0;
  private speed = 0;

  constructor(
    private readonly modules: readonly SpawnModule[],
    private readonly memory: EmitterMemory,
    timing: Timing,
    /** Gets the time of the first birth within the tick. */
    spawn: (count: number, start: number, step: number) => void,
  ) {
    this.timeline = new Timeline(timing);
    this.span = {
      from: 0,
      to: 0,
      distance: 0,
      spawn: (count, offset, step) => spawn(count, this.spanOffset + offset, step),
    };
    memory.setFloat(BLOCK.duration, timing.duration);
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

  advance(dt: number, distance: number): void {
    this.speed = distance / dt;
    this.timeline.advance(dt, this.visit);
  }

  /** A module's amount now. Anything but a finite, positive number counts as 0. */
  amountOf(module: number): number {
    const amount = bitsToFloat(this.evaluate(this.memory.plan.amounts[module]));
    return amount > 0 && amount < Infinity ? amount : 0;
  }

  private readonly visit = (from: number, to: number, offset: number): void => {
    const { span, runners } = this;
    span.from = from;
    span.to = to;
    span.distance = this.speed * (to - from);
    this.spanOffset = offset;
    this.memory.setFloat(BLOCK.loopTime, (from + to) / 2);
    for (let module = 0; module < runners.length; module++) runners[module]?.(span, this.amountOf(module));
  };

  private evaluate(nodes: readonly Node[]): number {
    const root = nodes[nodes.length - 1];
    if (root.op === 'constant') return root.value;
    const known = new Map<Node, number>();
    for (const node of nodes) {
      const [a = 0, b = 0, c = 0] = node.args.map((argument) => known.get(argument));
      if (node.op === 'constant') known.set(node, node.value);
      else if (node.op === 'uniform') known.set(node, this.memory.getInt(node.value));
      else known.set(node, node.op === 'load' ? this.memory.heap.i32[a / 4] : fold(node, a, b, c));
    }
    return known.get(root) as number;
  }
}
