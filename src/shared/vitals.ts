import { now } from './clock.js';
import type { TransportName } from './handoff/transport.js';
import { defineLayout } from './layout.js';

/** Counters and gauges of both workers. */
export interface Gauges {
  /** Whole ticks simulated. */
  tick: number;
  /** Ticks given up because the game thread fell too far behind. */
  droppedTicks: number;
  /** Live particles. */
  particles: number;
  /** Particle kernels compiled. */
  kernels: number;
  components: number;
  /** Size of the shared heap. */
  heapBytes: number;
  heapUsedBytes: number;
  /** The most that it can hold: `heapLimit`, or what the device granted. */
  heapLimitBytes: number;
  /** Command bytes that the renderer has not acknowledged. */
  backlogBytes: number;
  /** Frames drawn. */
  frame: number;
  /** The tick that the last frame showed. */
  shownTick: number;
  /** Snapshots that the renderer took. */
  snapshots: number;
  /** Snapshots replaced by a newer one before the renderer took them. */
  skippedSnapshots: number;
  proxies: number;
  /** In the last frame, render targets included. */
  drawCalls: number;
  triangles: number;
  /** What three.js holds on the GPU. */
  geometries: number;
  textures: number;
  programs: number;
  /** Times that the render worker was replaced. */
  rendererRestarts: number;
}

export interface Stats extends Gauges {
  /** Median CPU time of recent ticks, handoff included. */
  gameMs: number;
  /** Median CPU time of recent frames, handoff and uploads included. */
  renderMs: number;
  /** Whether frames cross in shared memory, or are copied because the page has none. */
  transport: TransportName;
}

export type Side = 'game' | 'render';

const WINDOW = 60;
/** In doubles. Each side writes its own. Timings are a count of those recorded, then a ring of the latest. */
const SECTION = defineLayout({ gauges: 12, timings: 1 + WINDOW, beats: 1, reportedAt: 1 });
const FIRST = { game: 0, render: SECTION.stride, page: 2 * SECTION.stride };

const GAUGE = {
  tick: 0,
  droppedTicks: 1,
  particles: 2,
  kernels: 3,
  components: 4,
  heapBytes: 5,
  heapUsedBytes: 6,
  backlogBytes: 7,
  heapLimitBytes: 8,
  frame: FIRST.render,
  shownTick: FIRST.render + 1,
  snapshots: FIRST.render + 2,
  skippedSnapshots: FIRST.render + 3,
  proxies: FIRST.render + 4,
  drawCalls: FIRST.render + 5,
  triangles: FIRST.render + 6,
  geometries: FIRST.render + 7,
  textures: FIRST.render + 8,
  programs: FIRST.render + 9,
  rendererRestarts: FIRST.page,
} satisfies Record<keyof Gauges, number>;

export const VITALS_BYTES = (FIRST.page + 1) * 8;

/**
 * Figures that the workers write and the page reads, so `stats()` answers while either worker is busy. Each has one
 * writer. They are not written together, so two of them may be a tick or a frame apart.
 * Without shared memory each thread has a copy of its own, and they pass on reports.
 */
export class Vitals {
  private readonly values: Float64Array;

  constructor(readonly buffer: ArrayBufferLike = new ArrayBuffer(VITALS_BYTES)) {
    this.values = new Float64Array(buffer);
  }

  get transport(): TransportName {
    return this.buffer instanceof ArrayBuffer ? 'copy' : 'shared';
  }

  set(gauge: keyof Gauges, value: number): void {
    this.values[GAUGE[gauge]] = value;
  }

  add(gauge: keyof Gauges, amount: number): void {
    this.values[GAUGE[gauge]] += amount;
  }

  recordTime(side: Side, milliseconds: number): void {
    const count = this.values[FIRST[side] + SECTION.timings];
    this.values[FIRST[side] + SECTION.timings + 1 + (count % WINDOW)] = milliseconds;
    this.values[FIRST[side] + SECTION.timings] = count + 1;
  }

  beat(side: Side): void {
    this.values[FIRST[side] + SECTION.beats]++;
  }

  beats(side: Side): number {
    return this.values[FIRST[side] + SECTION.beats];
  }

  /** The figures to post to another thread, with those of `side` marked as the newest. */
  report(side: Side): Float64Array {
    const at = FIRST[side] + SECTION.reportedAt;
    this.values[at] = Math.max(now(), this.values[at] + 0.01);
    return this.values;
  }

  /** Takes what is newer in a report. One side's figures may come by way of the other, and so out of order. */
  merge(report: Float64Array): void {
    for (const first of [FIRST.game, FIRST.render]) {
      const at = first + SECTION.reportedAt;
      if (report[at] > this.values[at]) this.values.set(report.subarray(first, first + SECTION.stride), first);
    }
  }

  read(): Stats {
    const gauges = Object.entries(GAUGE).map(([name, index]) => [name, this.values[index]]);
    const times = { gameMs: this.medianTime('game'), renderMs: this.medianTime('render') };
    return { ...Object.fromEntries(gauges), ...times, transport: this.transport };
  }

  private medianTime(side: Side): number {
    const first = FIRST[side] + SECTION.timings + 1;
    const count = Math.min(this.values[FIRST[side] + SECTION.timings], WINDOW);
    return this.values.slice(first, first + count).sort()[count >> 1] ?? 0;
  }
}
