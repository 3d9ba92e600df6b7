import { type FramePage, isOver, type Run, type Sample, type Setting } from '../protocol.js';
import { GlProbe } from './gl-probe.js';
import { place } from './page.js';
import { type Workload, WorkloadDriver } from './workload.js';

/** A peer's `frame` must update and draw. */
export interface PeerWorkload extends Omit<Workload, 'count'> {
  frame(index: number): void;
  count(): number | Promise<number>;
  /** Awaited before each frame, for work that another thread does. Gives the time that it took on this one. */
  wait?(): Promise<number>;
  /** Draws a frame without what is measured. Its time is taken from that of the frame after it. */
  baseline?(): void;
}

type SetUp = (canvas: HTMLCanvasElement, size: number, variant: string) => PeerWorkload | Promise<PeerWorkload>;

/** Makes this file a peer, which runs on the page. */
export function definePeer(setUp: SetUp) {
  const probe = new GlProbe();
  let workload: PeerWorkload;
  let driver: WorkloadDriver;

  function measureBaseline(run: Run): number {
    const { baseline } = workload;
    if (!baseline || run.uncut) return 0;
    // The first refills the caches, which would else make the baseline slow and the difference small.
    probe.measure(run, baseline);
    return probe.measure(run, baseline).ms;
  }

  globalThis.contender = {
    async setUp(setting) {
      workload = await setUp(createCanvas(setting), setting.size, setting.variant);
      driver = new WorkloadDriver(workload);
      return { leadIn: workload.leadIn ?? 0, note: workload.note };
    },
    async settle() {},
    async run(run) {
      const samples: Sample[] = [];
      const frame = () => driver.frame(run);
      for (const startedAt = performance.now(); !isOver(run, samples.length, startedAt); await nextTask()) {
        driver.prepare();
        const waitedMs = (await workload.wait?.()) ?? 0;
        const baselineMs = measureBaseline(run);
        const sample = probe.measure(run, frame);
        samples.push({ ...sample, ms: sample.ms + waitedMs - baselineMs });
      }
      return samples;
    },
    summarize: async () => ({ count: await workload.count(), figures: (await workload.report?.()) ?? {} }),
    picture: async () => probe.picture,
  } satisfies FramePage;
}

/** Whichever library asks it for a context gets the same antialiasing as every other contender. */
function createCanvas({ canvasSize, antialias }: Setting): HTMLCanvasElement {
  const canvas = document.createElement('canvas');
  const getContext = (kind: string, options?: object) =>
    HTMLCanvasElement.prototype.getContext.call(canvas, kind, { ...options, antialias });
  return place(Object.assign(canvas, { width: canvasSize, height: canvasSize, getContext }), canvasSize);
}

const hop = new MessageChannel();

/** Each frame is a task of its own, as in an app, with none of a timer's least delay. */
export function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    hop.port1.onmessage = resolve;
    hop.port2.postMessage(0);
  });
}
