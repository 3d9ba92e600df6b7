import type { Heap } from '../../../shared/heap.js';
import { roundUp } from '../../../shared/layout.js';
import type { ComponentLink } from '../../core/component-link.js';
import { LANES } from '../../kernels/compiler/wasm-encoder.js';
import type { Attribute } from '../effect/attributes.js';
import { BLOCK, type EventKind } from '../effect/emitter-block.js';
import { type Column, ParticleColumns } from '../effect/particle-columns.js';
import type { EmitterPlan, StreamPlan } from '../plan/emitter-plan.js';
import { EventStream } from './event-stream.js';

const CACHE_LINE = 64;

/** One running emitter's part of the heap: its block of uniforms, its columns and its event lists. */
export class EmitterMemory {
  readonly heap: Heap;
  /** The block's pointer. */
  readonly block: number;
  readonly columns: ParticleColumns;
  readonly events = new Map<EventKind, EventStream>();
  /** For each renderer, if it asked for them. */
  readonly deaths: (EventStream | undefined)[];
  readonly streams: EventStream[] = [];
  /** The block's words. */
  readonly floats: Float32Array;
  readonly ints: Int32Array;
  private readonly pointers: number[] = [];
  private readonly defaults = new Map<Attribute, Column>();

  constructor(
    link: ComponentLink,
    readonly plan: EmitterPlan,
    capacity: number,
    getFrameMatrix: ParticleColumns['getFrameMatrix'],
  ) {
    const { heap } = link;
    const { words } = plan.block;
    // An odd number of cache lines, so that the columns of one particle do not all fall into the same cache set.
    const columnBytes = roundUp((capacity + LANES) * 4, 2 * CACHE_LINE) + CACHE_LINE;
    const blockBytes = roundUp(words.length * 4, CACHE_LINE);
    const streamPlans = [...plan.streams.values(), ...plan.renderers.flatMap(({ deaths }) => deaths ?? [])];
    const streamBytes = streamPlans.reduce((sum, stream) => sum + EventStream.bytesFor(stream, capacity), 0);
    this.heap = heap;
    this.block = this.allocate(blockBytes + plan.columnCount * columnBytes + streamBytes);
    // Views of shared memory stay valid when it grows.
    this.ints = heap.i32.subarray(this.block / 4, this.block / 4 + words.length);
    this.floats = heap.f32.subarray(this.block / 4, this.block / 4 + words.length);
    this.ints.set(words);

    const firstColumn = this.block + blockBytes;
    this.ints[BLOCK.columns] = firstColumn;
    this.ints[BLOCK.columnBytes] = columnBytes;
    this.columns = new ParticleColumns(
      heap,
      { name: plan.settings.name, capacity },
      plan.columns,
      firstColumn / 4,
      columnBytes / 4,
      getFrameMatrix,
    );

    let next = firstColumn + plan.columnCount * columnBytes;
    const open = (stream: StreamPlan) => {
      const opened = new EventStream(this.ints, stream, next, capacity);
      next += EventStream.bytesFor(stream, capacity);
      this.streams.push(opened);
      return opened;
    };
    for (const [kind, stream] of plan.streams) this.events.set(kind, open(stream));
    this.deaths = plan.renderers.map(({ deaths }) => deaths && open(deaths));
  }

  /** Points the block at the tables that its modules look things up in. */
  bindTables(link: ComponentLink): void {
    for (const [uniform, word] of this.plan.block.uniforms)
      if (uniform.valueIn) this.ints[word] = uniform.valueIn(link);
  }

  setFloats(word: number, values: ArrayLike<number>): void {
    for (let index = 0; index < values.length; index++) this.floats[word + index] = values[index];
  }

  /** With no value, it gets its starting one. */
  setParameter(name: string, value: unknown): void {
    const known = this.plan.block.parameters.get(name);
    if (known) this.setFloats(known.word, [value ?? known.parameter.initial].flat() as number[]);
  }

  setClock(word: number, seconds: number): void {
    this.floats[word] = seconds;
    this.floats[word + 1] = seconds - this.floats[word];
  }

  /** An attribute's columns, or else its starting value for all. */
  column(attribute: Attribute): Column {
    if (this.columns.has(attribute)) return this.columns.locate(attribute);
    let column = this.defaults.get(attribute);
    if (!column) {
      const first = this.allocate(attribute.initial.length * 4) / 4;
      this.heap.f32.set(attribute.initial, first);
      column = { offsets: attribute.initial.map((_, component) => first + component), stride: 0 };
      this.defaults.set(attribute, column);
    }
    return column;
  }

  read({ uniform, places }: { uniform: boolean; places: number[] }): Column {
    return uniform ? { offsets: places.map((word) => this.block / 4 + word), stride: 0 } : this.columns.at(places);
  }

  dispose(): void {
    for (const pointer of this.pointers.splice(0)) this.heap.free(pointer);
  }

  /** The renderer never sees this memory, so it needs no fence. */
  private allocate(bytes: number): number {
    const pointer = this.heap.allocate(bytes, `emitter "${this.plan.settings.name}"`);
    this.pointers.push(pointer);
    return pointer;
  }
}
