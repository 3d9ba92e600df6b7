import { now } from './clock.js';
import type { TransportName } from './handoff/transport.js';
import { defineLayout } from './layout.js';

export type Side = 'game' | 'render';

const WINDOW = 60;
/** In doubles. Each side writes its own. Timings are a count of those recorded, then a ring of the latest. */
const SECTION = defineLayout({ gauges: 13, timings: 1 + WINDOW, beats: 1, reportedAt: 1 });
const FIRST = { game: 0, render: SECTION.stride, page: 2 * SECTION.stride };

/** Where each counter and gauge of both workers lies. */
const GAUGE = {
  /** Whole ticks simulated. */
  tick: 0,
  /** Ticks given up because the game thread fell too far behind. */
  droppedTicks: 1,
  /** Live particles. */
  particles: 2,
  /** Particle kernels compiled. */
  kernels: 3,
  components: 4,
  /** Size of the shared heap. */
  heapBytes: 5,
  heapUsedBytes: 6,
  /** The most that it can hold: `heapLimit`, or what the device granted. */
  heapLimitBytes: 8,
  /** Command bytes that the renderer has not acknowledged. */
  backlogBytes: 7,
  /** Frames drawn. */
  frame: FIRST.render,
  /** The tick that the last frame showed. */
  shownTick: FIRST.render + 1,
  /** Snapshots that the renderer took. */
  snapshots: FIRST.render + 2,
  /** Snapshots replaced by a newer one before the renderer took them. */
  skippedSnapshots: FIRST.render + 3,
  proxies: FIRST.render + 4,
  /** In the last frame, render targets included. */
  drawCalls: FIRST.render + 5,
  triangles: FIRST.render + 6,
  /** What three.js holds on the GPU. */
  geometries: FIRST.render + 7,
  textures: FIRST.render + 8,
  programs: FIRST.render + 9,
  /** Frames that the browser offered, and that were not drawn because nothing had changed. */
  idleFrames: FIRST.render + 10,
  /** Median GPU time of recent frames. 0 where the browser has no timer queries, and under `attach`. */
  gpuMs: FIRST.render + 11,
  /** From 1 down to 0, as `govern` draws less. */
  quality: FIRST.render + 12,
  /** Times that the render worker was replaced. */
  rendererRestarts: FIRST.page,
};

export type Gauges = typeof GAUGE;

export interface Stats extends Gauges {
  /** Median CPU time of recent ticks, handoff included. */
  gameMs: number;
  /** Median CPU time of recent frames, handoff and uploads included. */
  renderMs: number;
  /** Whether frames cross in shared memory, or are copied because the page has none. */
  transport: TransportName;
}

export const VITALS_BYTES = (FIRST.page + 1) * 8;

/**
 * Figures that the workers write and the page reads, so `stats()` answers while either worker is busy. Each has one
 * writer. They are not written together, so two of them may be a tick or a frame apart.
 * Without shared memory each thread has a copy of its own, and they pass on reports.
 */
export class Vitals {
  readonly values: Float64Array;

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
}

/** Takes what is newer in a report. One side's figures may come by way of the other, and so out of order. */
export function mergeReport({ values }: Vitals, report: Float64Array): void {
  for (const first of [FIRST.game, FIRST.render]) {
    const at = first + SECTION.reportedAt;
    if (report[at] > values[at]) values.set(report.subarray(first, first + SECTION.stride), first);
  }
}

export function readStats({ values, transport }: Vitals): Stats {
  const medianTime = (side: Side) => {
    const timings = FIRST[side] + SECTION.timings;
    const count = Math.min(values[timings], WINDOW);
    return values.slice(timings + 1, timings + 1 + count).sort()[count >> 1] ?? 0;
  };
  const gauges = Object.entries(GAUGE).map(([name, index]) => [name, values[index]]);
  return { ...Object.fromEntries(gauges), gameMs: medianTime('game'), renderMs: medianTime('render'), transport };
}
