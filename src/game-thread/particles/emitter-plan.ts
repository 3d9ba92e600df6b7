import { invalid } from '../../shared/check.js';
import { ATTRIBUTES, type Attribute, ID } from './attributes.js';
import { BlockLayout } from './block-layout.js';
import { mapProgram, type Program } from './compiler/program.js';
import { encodeKernel } from './compiler/wasm-encoder.js';
import type { EmitterSettings } from './emitter.js';
import { BLOCK, blockNodes, EVENT, type EventKind } from './emitter-block.js';
import { type AttributeUse, CORE_ATTRIBUTES, EmitterGraph, initialNodes, siteOf, varies } from './emitter-graph.js';
import { inOrder, type Node, node } from './expression/node.js';
import { type Bool, Float, Int, Numeric } from './expression/values.js';
import { float } from './inputs.js';
import type { ColumnModule } from './module.js';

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
  deaths: StreamPlan | undefined;
}

type KernelName = 'spawn' | 'spawnFromEvents' | 'update' | 'finish';

export type EmitterPlan = Readonly<Planner>;

export function planEmitter(settings: EmitterSettings, events: readonly EventKind[]): EmitterPlan {
  return new Planner(settings, events);
}

const { age, lifetime, size, orientation } = ATTRIBUTES;

/**
 * Lays out an emitter's columns and block, and builds its kernels' programs.
 *
 * Usually `spawn` and `update` each take a particle all the way to its render records. Column modules must run in
 * between, so with any of them the records wait for a third kernel, `finish`.
 */
class Planner {
  readonly block = new BlockLayout();
  /** Each attribute's first column. */
  readonly columns = new Map<Attribute, number>();
  columnCount = 0;
  readonly columnModules: ColumnModule[];
  readonly renderers: RendererPlan[];
  readonly streams = new Map<EventKind, StreamPlan>();
  /** Each spawn module's amount, in an order to evaluate it in. */
  readonly amounts: Node[][];
  readonly programs: Partial<Record<KernelName, Program>> = {};
  private readonly use: AttributeUse = { written: new Set(), read: new Set() };
  private readonly readColumns = new Map<string, number>();
  private readonly code = new Map<KernelName, Uint8Array<ArrayBuffer>>();

  constructor(
    private readonly settings: EmitterSettings,
    events: readonly EventKind[],
  ) {
    this.columnModules = settings.update.filter((module) => 'run' in module);
    this.renderers = settings.render.map((_, index) => {
      return { pointerWord: this.block.word(`records ${index}`), recordWords: 0, reads: {}, deaths: undefined };
    });
    for (const kind of events) this.streams.set(kind, this.stream(kind, EVENT.stride));
    this.layOutColumns();
    this.layOutReads();
    this.amounts = settings.spawn.map((module, index) => this.amountOf(module.name, index));
    const fused = this.columnModules.length === 0;
    if (!fused) this.programs.finish = this.build('finish', true);
    this.programs.update = this.build('update', fused);
    this.programs.spawn = this.build('spawn', fused);
    if (settings.spawn.some((module) => module.trigger))
      this.programs.spawnFromEvents = this.build('spawnFromEvents', fused);
  }

  /** A kernel's wasm, if the emitter has that kernel. */
  encode(name: KernelName): Uint8Array<ArrayBuffer> | undefined {
    const program = this.programs[name];
    if (program && !this.code.has(name))
      this.code.set(name, encodeKernel({ ...program, columnCount: this.columnCount }));
    return this.code.get(name);
  }

  /** Runs everything to see which attributes it touches, and gives columns to those that must outlive a kernel. */
  private layOutColumns(): void {
    const { settings, use } = this;
    const declared = [settings, ...this.columnModules, ...settings.render].flatMap((owner) => owner.attributes ?? []);
    for (const attribute of declared) {
      use.read.add(attribute);
      use.written.add(attribute);
    }
    // Twice, because a renderer may read more once it knows that placing a newborn writes its size or orientation.
    for (let pass = 0; pass < 2; pass++) {
      const graph = new EmitterGraph(settings, use, initialNodes);
      graph.spawn(false);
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

  private build(name: KernelName, withRenderers: boolean): Program {
    const spawning = name === 'spawn' || name === 'spawnFromEvents';
    const stored = (attribute: Attribute) => {
      const first = this.columns.get(attribute);
      return first === undefined ? undefined : attribute.initial.map((_, index) => node('column', [], first + index));
    };
    const startsAfresh = (attribute: Attribute) => spawning || (attribute.perTick && name !== 'finish');
    const load = (attribute: Attribute) => (!startsAfresh(attribute) && stored(attribute)) || initialNodes(attribute);
    const graph = new EmitterGraph(this.settings, this.use, load);
    const { p } = graph;
    const events: Program['events'] = [];
    const emit = (stream: StreamPlan | undefined, when: Bool, words?: Node[]) => {
      if (stream) events.push({ ...stream, when: when.mask, words: words ?? graph.eventWords });
    };
    if (spawning) {
      graph.spawn(name === 'spawnFromEvents');
      emit(this.streams.get('birth'), p.newborn);
    }
    if (name === 'finish') graph.finish();
    else graph.update();
    const { alive } = graph;
    emit(this.streams.get('death'), alive.not());
    // Before a finish, only the dying report their collisions here. The others may still hit something.
    emit(this.streams.get('collision'), withRenderers ? graph.collided : graph.collided.and(alive.not()));
    const program: Program = {
      columnsWord: BLOCK.columns,
      columnBytesWord: BLOCK.columnBytes,
      columnCount: 0,
      stores: [],
      records: [],
      alive: alive.mask,
      events,
      extremes: [],
    };
    for (const [index, { name: rendererName, deaths }] of this.settings.render.entries()) {
      if (!deaths) continue;
      const words = toWords(graph.run(rendererName, siteOf('render', index), deaths));
      this.renderers[index].deaths = this.stream(`deaths ${index}`, words.length);
      emit(this.renderers[index].deaths, alive.not(), words);
    }
    if (withRenderers) this.addRenderers(graph, program);
    for (const [attribute, first] of this.columns) {
      for (const [index, value] of p.get(attribute).nodes.entries())
        program.stores.push({ column: first + index, value });
    }
    program.stores = program.stores.filter(({ column, value }) => columnOf(this.block.optimise(value)) !== column);
    return mapProgram(program, (root) => this.block.lower(root));
  }

  private addRenderers(graph: EmitterGraph, program: Program): void {
    const reaches: Float[] = [];
    for (const [index, { name, update, reads, record, reach }] of this.settings.render.entries()) {
      const plan = this.renderers[index];
      const site = siteOf('render', index);
      if (update) graph.run(name, site, update);
      for (const [read, value] of Object.entries(reads ? graph.run(name, site, reads) : {})) {
        const first = this.readColumns.get(`${index} ${read}`);
        if (first === undefined) continue;
        for (const [component, word] of value.nodes.entries())
          program.stores.push({ column: first + component, value: word });
      }
      const words = record ? toWords(graph.run(name, site, record)) : [];
      plan.recordWords = words.length;
      if (words.length > 0) program.records.push({ pointerWord: plan.pointerWord, words });
      if (reach) reaches.push(graph.run(name, site, reach));
    }
    for (const [axis, value] of graph.p.position.nodes.entries()) {
      program.extremes.push(
        { word: BLOCK.bounds + axis, op: 'min', value },
        { word: BLOCK.bounds + 3 + axis, op: 'max', value },
      );
    }
    if (reaches.length === 0) return;
    program.extremes.push({ word: BLOCK.reach, op: 'max', value: reaches.reduce((a, b) => a.max(b)).nodes[0] });
  }

  /** A read needs columns of its own unless it is a uniform or an attribute, judged on a particle that could be any. */
  private layOutReads(): void {
    const unknown = (width: number, first = -width) =>
      Array.from({ length: width }, (_, index) => node('column', [], first + index));
    const load = (attribute: Attribute) =>
      varies(attribute, this.use)
        ? unknown(attribute.initial.length, this.columns.get(attribute))
        : initialNodes(attribute);
    const graph = new EmitterGraph(this.settings, this.use, load);
    graph.dt = new Float(unknown(1));
    for (const [index, { name, reads }] of this.settings.render.entries()) {
      for (const [read, value] of Object.entries(reads ? graph.run(name, siteOf('render', index), reads) : {})) {
        if (!(value instanceof Numeric)) throw invalid(`read "${read}" of ${name}`, 'an expression', value);
        const lowered = value.nodes.map((component) => this.block.lower(component));
        let places = lowered.map((component) => component.value);
        const uniform = lowered.every(({ op }) => op === 'uniform');
        if (!uniform && !lowered.every((component) => (columnOf(component) ?? -1) >= 0)) {
          const first = this.addColumns(lowered.length);
          this.readColumns.set(`${index} ${read}`, first);
          places = lowered.map((_, component) => first + component);
        }
        this.renderers[index].reads[read] = { uniform, places };
      }
    }
  }

  private amountOf(name: string, index: number): Node[] {
    const whole = new Map([
      [age, BLOCK.loopTime],
      [lifetime, BLOCK.duration],
      [ID, BLOCK.tick],
    ] as [Attribute, number][]);
    const load = (attribute: Attribute) =>
      whole.has(attribute) ? blockNodes(whole.get(attribute) as number) : initialNodes(attribute);
    const graph = new EmitterGraph(this.settings, { written: new Set(), read: new Set() }, load);
    const amount = graph.run(name, siteOf('spawn', index), () => float(this.settings.spawn[index].amount));
    return inOrder([this.block.optimise(amount.nodes[0])]);
  }

  private stream(name: string, words: number): StreamPlan {
    return { cursorWord: this.block.word(`${name} cursor`), endWord: this.block.word(`${name} end`), words };
  }

  private addColumns(count: number): number {
    this.columnCount += count;
    return this.columnCount - count;
  }
}

function columnOf({ op, value }: Node): number | undefined {
  return op === 'column' ? value : undefined;
}

function toWords(words: readonly (Int | Float)[]): Node[] {
  return words.map((word) => {
    if (word instanceof Int) return word.word;
    if (word instanceof Numeric && word.nodes.length === 1) return word.nodes[0];
    throw invalid("each word of a renderer's record", 'an Int or a Float', word);
  });
}
