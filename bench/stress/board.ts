import { defineLayout } from '../../src/shared/layout.js';

export const FAULTS = ['torn', 'lost', 'reordered', 'hangs'] as const;
export type Fault = (typeof FAULTS)[number];

const COUNTS = ['handoffs', 'skipped', 'compared', 'commands', 'checkedBytes', ...FAULTS] as const;
const HIGH_WATER = ['payloadBytes', 'heapUsedBytes', 'backlogBytes', 'components'] as const;
export type Figure = (typeof COUNTS)[number] | (typeof HIGH_WATER)[number];
export type Figures = Record<Figure, number>;

const NAMES = [...COUNTS, ...HIGH_WATER];
/** A cache line each, because the two threads write different ones all the time. */
const FIGURE = defineLayout(Object.fromEntries(NAMES.map((name) => [name, 8])) as Figures);
const SIGNAL = defineLayout({ published: 16, taking: 16 });
const BUCKETS_PER_DOUBLING = 4;
const BUCKET_COUNT = 28 * BUCKETS_PER_DOUBLING;
const LEDGER_TICKS = 2 ** 18;
const MESSAGE_LENGTH = 400;
/** A wait spins this often before it sleeps, in case the other side has a core of its own. */
const SPINS = 2000;
const WAIT_MS = 2;

export type BoardMemory = ReturnType<typeof createBoardMemory>;

export function createBoardMemory() {
  const shared = (bytes: number) => new SharedArrayBuffer(bytes);
  return {
    figures: new Float64Array(shared(FIGURE.stride * 8)),
    latencies: new Float64Array(shared(BUCKET_COUNT * 8)),
    signals: new Int32Array(shared(SIGNAL.stride * 4)),
    ledger: new Int32Array(shared(LEDGER_TICKS * 8)),
    tickEnds: new Float64Array(shared(LEDGER_TICKS * 8)),
    message: new Uint16Array(shared(MESSAGE_LENGTH * 2)),
  };
}

/** What the two sides and their conductor share, all of it apart from the handoff under test. */
export class Board {
  constructor(readonly memory: BoardMemory = createBoardMemory()) {}

  add(figure: Figure, amount: number): void {
    this.memory.figures[FIGURE[figure]] += amount;
  }

  raise(figure: Figure, value: number): void {
    if (value > this.memory.figures[FIGURE[figure]]) this.memory.figures[FIGURE[figure]] = value;
  }

  read(): Figures {
    return Object.fromEntries(NAMES.map((name) => [name, this.memory.figures[FIGURE[name]]])) as Figures;
  }

  /** Counts a fault. The first one's message is kept here, where a thread that goes on to hang cannot withhold it. */
  fault(kind: Fault, message: string): void {
    const text = Array.from(`${kind}: ${message}`.slice(0, MESSAGE_LENGTH), (letter) => letter.charCodeAt(0));
    if (this.memory.message[0] === 0) this.memory.message.set(text);
    this.add(kind, 1);
  }

  get firstFault(): string {
    return String.fromCharCode(...this.memory.message.filter(Boolean));
  }

  /** Notes what the world holds at the end of `tick`. */
  enter(tick: number, digest: number, time: number): void {
    const row = tick % LEDGER_TICKS;
    // The tick goes first and is read last, so that a row is never taken for the one that it replaced.
    Atomics.store(this.memory.ledger, row * 2, tick);
    Atomics.store(this.memory.ledger, row * 2 + 1, digest);
    this.memory.tickEnds[row] = time;
  }

  /** The world's digest at `tick`, unless the game has run so far ahead that it is gone. */
  digestAt(tick: number): number | undefined {
    const row = tick % LEDGER_TICKS;
    const digest = Atomics.load(this.memory.ledger, row * 2 + 1);
    return Atomics.load(this.memory.ledger, row * 2) === tick ? digest : undefined;
  }

  /** Counts the time from the end of `tick` to `time`. */
  recordLatency(tick: number, time: number): void {
    const microseconds = Math.max((time - this.memory.tickEnds[tick % LEDGER_TICKS]) * 1000, 1);
    this.memory.latencies[Math.min(Math.ceil(Math.log2(microseconds) * BUCKETS_PER_DOUBLING), BUCKET_COUNT - 1)]++;
  }

  /** The latency in milliseconds that `share` of the handoffs stayed under, since `earlier` was copied. */
  latency(share: number, earlier?: Float64Array): number {
    const counts = Array.from(this.memory.latencies, (count, bucket) => count - (earlier?.[bucket] ?? 0));
    let left = share * counts.reduce((sum, count) => sum + count);
    const bucket = counts.findIndex((count) => {
      left -= count;
      return count > 0 && left <= 0;
    });
    return bucket < 0 ? 0 : 2 ** (bucket / BUCKETS_PER_DOUBLING) / 1000;
  }

  signal(name: 'published' | 'taking', value: number): void {
    Atomics.store(this.memory.signals, SIGNAL[name], value);
    Atomics.notify(this.memory.signals, SIGNAL[name]);
  }

  /** Waits a moment for a signal to stop being `value`, and returns what it is then. */
  awaitSignal(name: 'published' | 'taking', value: number): number {
    const { signals } = this.memory;
    const index = SIGNAL[name];
    let spins = 0;
    while (spins < SPINS && Atomics.load(signals, index) === value) spins++;
    if (spins === SPINS) Atomics.wait(signals, index, value, WAIT_MS);
    return Atomics.load(signals, index);
  }
}
