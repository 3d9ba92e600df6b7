import { show } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import type { Program } from '../../kernels/compiler/program.js';
import { encodeKernel } from '../../kernels/compiler/wasm-encoder.js';
import { inOrder, type Node } from '../../kernels/expression/node.js';
import { ATTRIBUTES, type Attribute, ID, TIME_HELD } from '../effect/attributes.js';
import { BLOCK, blockNodes, clockNode, EVENT, type EventKind } from '../effect/emitter-block.js';
import type { EmitterModules } from '../effect/emitter-modules.js';
import { float } from '../effect/inputs.js';
import type { ColumnModule } from '../effect/module.js';
import { TIME_TOLERANCE } from '../effect/timeline.js';
import { BlockLayout } from './block-layout.js';
import {
  type AttributeUse,
  CORE_ATTRIBUTES,
  EmitterGraph,
  initialNodes,
  type KernelName,
  siteOf,
} from './emitter-graph.js';
import { buildProgram } from './kernel-programs.js';

/** A list of events that kernels append to. */
export interface StreamPlan {
  cursorWord: number;
  endWord: number;
  words: number;
}

export interface RendererPlan {
  pointerWord: number;
  recordWords: number;
  /** Each read's components are words of the block if it is uniform, and else columns. */
  reads: Record<string, { uniform: boolean; places: number[] }>;
  /** What a kernel must store for them. */
  storeReads?(graph: EmitterGraph): Program['stores'];
  deaths: StreamPlan | undefined;
}

/** A node, and the three earlier steps that it may read. */
export interface AmountStep {
  node: Node;
  operands: number[];
}

const { age, lifetime, size, orientation } = ATTRIBUTES;

/** Lays out an emitter's columns and block, and keeps its kernels' programs and code. */
export class EmitterPlan {
  readonly block = new BlockLayout();
  /** Each attribute's first column. */
  readonly columns = new Map<Attribute, number>();
  columnCount = 0;
  readonly columnModules: ColumnModule[];
  readonly renderers: RendererPlan[];
  readonly streams = new Map<EventKind, StreamPlan>();
  /** Each spawn module's amount, in an order to evaluate it in. */
  readonly amounts: AmountStep[][];
  /** Whether each depends on the time in the loop. */
  readonly followsLoop: boolean[];
  readonly programs: Partial<Record<KernelName, Program>> = {};
  readonly use: AttributeUse;
  private readonly code = new Map<KernelName, Uint8Array<ArrayBuffer>>();

  constructor(
    readonly settings: EmitterModules,
    events: readonly EventKind[],
  ) {
    const reportsEnds = events.some((kind) => kind !== 'birth') || settings.render.some(({ deaths }) => deaths);
    this.use = { written: new Set(), read: new Set(), reportsEnds };
    this.columnModules = settings.update.filter((module) => 'run' in module);
    this.renderers = settings.render.map((_, index) => {
      return { pointerWord: this.block.word(`records ${index}`), recordWords: 0, reads: {}, deaths: undefined };
    });
    for (const kind of events) this.streams.set(kind, this.stream(kind, EVENT.stride));
    this.layOutColumns();
    for (const [index, renderer] of settings.render.entries()) renderer.layOutReads?.(this as never, index);
    this.amounts = settings.spawn.map((module, index) => toSteps(this.amountOf(module.name, index)));
    this.followsLoop = this.amounts.map((steps) => readsWord(steps, BLOCK.loopTime));
    const names: KernelName[] = ['update', 'spawn'];
    if (settings.space === 'world') names.push('spawnWhileTurning');
    if (this.columnModules.length > 0) names.push('finish');
    if (settings.spawn.some((module) => module.trigger)) names.push('spawnFromEvents');
    for (const name of names) this.programs[name] = buildProgram(this, name);
  }

  /** A kernel's wasm, if the emitter has that kernel. */
  encode(name: KernelName): Uint8Array<ArrayBuffer> | undefined {
    const program = this.programs[name];
    const columns = { count: this.columnCount, pointerWord: BLOCK.columns, bytesWord: BLOCK.columnBytes };
    if (program && !this.code.has(name)) this.code.set(name, encodeKernel(program, columns));
    return this.code.get(name);
  }

  /** Refuses spawn modules that a loop of this length would leave with nothing to do. */
  checkDuration(duration: number): void {
    for (const [index, { name, lastSetTime = -1 }] of this.settings.spawn.entries()) {
      const overLoop = readsWord(this.amounts[index], BLOCK.duration);
      const problem =
        duration === Infinity
          ? overLoop && 'has a curve over the loop, which never ends. Give a duration, or the curve an "over"'
          : lastSetTime > duration - TIME_TOLERANCE &&
            `comes at ${lastSetTime} s, and the loop ends at ${duration} s. Give a longer duration`;
      if (!problem) continue;
      throw new TwinloopError('INVALID_ARGUMENT', `${name}() of emitter ${show(this.settings.name)} ${problem}.`);
    }
  }

  /** Runs everything to see which attributes it touches, and gives columns to those that must outlive a kernel. */
  private layOutColumns(): void {
    const { settings, use } = this;
    const declared = [settings, ...this.columnModules, ...settings.render].flatMap((owner) => owner.attributes ?? []);
    for (const attribute of declared) {
      use.read.add(attribute);
      use.written.add(attribute);
    }
    // An event tells its particle's size.
    if (this.streams.size > 0) use.read.add(size);
    if (use.reportsEnds) use.written.add(TIME_HELD);
    // Twice, because a renderer may read more once it knows that placing a newborn writes its size or orientation.
    for (let pass = 0; pass < 2; pass++) {
      const graph = new EmitterGraph(settings, use, initialNodes);
      graph.spawn('spawn');
      graph.update();
      graph.finish();
      for (const [index, renderer] of settings.render.entries()) {
        for (const part of [renderer.update, renderer.reads, renderer.record, renderer.deaths, renderer.reach]) {
          if (part) graph.run<unknown>(renderer.name, siteOf('render', index), part);
        }
      }
      for (const placed of settings.space === 'world' ? [size, orientation] : [])
        if (use.read.has(placed)) use.written.add(placed);
    }
    const kept = [...use.written].filter((attribute) => !attribute.perTick);
    const handedOver =
      this.columnModules.length > 0 ? [...use.written, ...use.read].filter(({ perTick }) => perTick) : [];
    for (const attribute of new Set([...CORE_ATTRIBUTES, ...kept, ...declared, ...handedOver])) {
      this.columns.set(attribute, this.addColumns(attribute.initial.length));
    }
  }

  private amountOf(name: string, index: number): Node[] {
    const whole = new Map([
      [age, [clockNode(BLOCK.loopTime)]],
      [lifetime, blockNodes(BLOCK.duration)],
      [ID, blockNodes(BLOCK.tick)],
    ] as [Attribute, Node[]][]);
    const load = (attribute: Attribute) => whole.get(attribute) ?? initialNodes(attribute);
    const graph = new EmitterGraph(this.settings, { written: new Set(), read: new Set(), reportsEnds: false }, load);
    const amount = graph.run(name, siteOf('spawn', index), () => float(this.settings.spawn[index].amount));
    return inOrder([this.block.optimise(amount.nodes[0])]);
  }

  stream(name: string, words: number): StreamPlan {
    return { cursorWord: this.block.word(`${name} cursor`), endWord: this.block.word(`${name} end`), words };
  }

  addColumns(count: number): number {
    this.columnCount += count;
    return this.columnCount - count;
  }
}

function readsWord(steps: AmountStep[], word: number): boolean {
  return steps.some(({ node }) => node.op === 'uniform' && node.value === word);
}

function toSteps(nodes: Node[]): AmountStep[] {
  return nodes.map((node) => ({ node, operands: [0, 1, 2].map((at) => Math.max(nodes.indexOf(node.args[at]), 0)) }));
}
