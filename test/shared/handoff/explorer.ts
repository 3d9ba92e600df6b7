// Runs a writer and a reader through every order of their shared reads and writes.
//
// Neither is changed for it. The heap's views and `Atomics` are replaced by recorders, and a thread is a function of
// the values that it reads: to learn what it does after a read, it is run again from the start with that value.
import { vi } from 'vitest';
import { HeapViews } from '../../../src/shared/heap-views.js';

const HEAP_BYTES = 2 ** 16;
const VIEW_TYPES = { u8: Uint8Array, u32: Uint32Array, i32: Int32Array, f32: Float32Array, f64: Float64Array };
const NEEDS_VALUE = new Set(['read', 'exchange']);
const SUSPEND = Symbol('the thread waits for a value');

/** The run in progress: the values to give its reads, and the steps that follow the last of them. */
let run;

function perform(kind, view, index, value) {
  if (run.next < run.values.length) return NEEDS_VALUE.has(kind) ? run.values[run.next++] : undefined;
  run.steps.push({ kind, view, index, value });
  if (NEEDS_VALUE.has(kind)) throw SUSPEND;
}

/** For the writer: the reader starts here. */
export const startReader = () => perform('start');
/** For the reader: goes on only when the writer has finished. */
export const awaitWriter = () => perform('join');

class Thread {
  stepCount = 0;

  constructor(program) {
    this.program = program;
    this.first = this.runWith([]);
  }

  after(step, value) {
    if (!step.branches.has(value)) step.branches.set(value, this.runWith([...step.values, value]));
    return step.branches.get(value);
  }

  runWith(values) {
    const steps = [];
    run = { values, next: 0, steps };
    try {
      this.program();
      steps.push({ kind: 'end' });
    } catch (thrown) {
      if (thrown !== SUSPEND) steps.push({ kind: 'fail', value: thrown });
    }
    for (const [index, step] of steps.entries()) Object.assign(step, { id: this.stepCount++, next: steps[index + 1] });
    Object.assign(steps.at(-1), { values, branches: new Map() });
    return steps[0];
  }
}

/** Returns how many states and how many whole interleavings there are. Throws at a data race or a failed check. */
export function explore(writerProgram, readerProgram) {
  const restore = instrument();
  try {
    return search(writerProgram, readerProgram);
  } finally {
    restore();
  }
}

function search(writerProgram, readerProgram) {
  const buffer = new ArrayBuffer(HEAP_BYTES);
  const memory = { control: new Int32Array(16) };
  for (const [name, Type] of Object.entries(VIEW_TYPES)) memory[name] = new Type(buffer);

  /** Takes one step, calls `then` with the next, and undoes the step. */
  const take = (thread, step, then) => {
    const view = memory[step.view];
    const old = view?.[step.index];
    if (step.value !== undefined) view[step.index] = step.value;
    const result = then(NEEDS_VALUE.has(step.kind) ? thread.after(step, old) : step.next);
    if (step.value !== undefined) view[step.index] = old;
    return result;
  };

  const writer = new Thread(writerProgram);
  let reader;
  // Each word has one writer, and so follows from the two histories, but for the control word that both exchange.
  const pathsFrom = new Map();
  const visit = (writing, reading) => {
    for (const { kind, value } of [writing, reading]) if (kind === 'fail') throw value;
    const key = (writing.id * 2 ** 24 + reading.id) * 8 + memory.control[0];
    if (pathsFrom.has(key)) return pathsFrom.get(key);
    checkRace(writing, reading);
    const writerDone = writing.kind === 'end';
    let paths = writerDone && reading.kind === 'end' ? 1 : 0;
    if (!writerDone) paths += take(writer, writing, (next) => visit(next, reading));
    if (reading.kind !== 'end' && (writerDone || reading.kind !== 'join')) {
      paths += take(reader, reading, (next) => visit(writing, next));
    }
    pathsFrom.set(key, paths);
    return paths;
  };
  const setUp = (step) => {
    if (step.kind !== 'start') return take(writer, step, setUp);
    reader = new Thread(readerProgram);
    return visit(step.next, reader.first);
  };
  return { interleavings: setUp(writer.first), states: pathsFrom.size };
}

/** Only a program without data races behaves as some interleaving, whatever the processor and compiler reorder. */
function checkRace(writing, reading) {
  if (!(reading.view in VIEW_TYPES)) return;
  if (reading.kind === 'write') throw new Error('the reader writes to the heap');
  if (writing.kind !== 'write' || !(writing.view in VIEW_TYPES)) return;
  const [first, second] = [writing, reading].map(({ view, index }) => {
    const size = VIEW_TYPES[view].BYTES_PER_ELEMENT;
    return { start: index * size, end: (index + 1) * size };
  });
  if (first.start < second.end && second.start < first.end) throw new Error(`data race at heap byte ${second.start}`);
}

function instrument() {
  const recorders = Object.entries(VIEW_TYPES).map(([name, { BYTES_PER_ELEMENT }]) => {
    const sizes = { length: HEAP_BYTES / BYTES_PER_ELEMENT, byteLength: HEAP_BYTES };
    const get = (_target, key) => sizes[key] ?? perform('read', name, Number(key));
    const set = (_target, key, value) => !perform('write', name, Number(key), value);
    return [name, new Proxy({}, { get, set })];
  });
  const views = Object.fromEntries(recorders);
  const { rebuild } = HeapViews.prototype;
  HeapViews.prototype.rebuild = function () {
    Object.assign(this, views);
  };
  vi.stubGlobal('WebAssembly', { Memory: class {} });
  vi.stubGlobal('Atomics', {
    load: (_words, index) => perform('read', 'control', index),
    store: (_words, index, value) => perform('write', 'control', index, value),
    exchange: (_words, index, value) => perform('exchange', 'control', index, value),
    notify() {},
  });
  return () => {
    HeapViews.prototype.rebuild = rebuild;
    vi.unstubAllGlobals();
  };
}
