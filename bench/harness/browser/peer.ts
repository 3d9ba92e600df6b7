import { CANVAS_SIZE } from '../case.js';
import { type FramePage, isOver, type Sample } from '../protocol.js';
import { GlProbe } from './gl-probe.js';
import { place, withPng } from './page.js';
import { type Workload, WorkloadDriver } from './workload.js';

/** A peer's `frame` must update and draw. */
export type PeerWorkload = Workload & Required<Pick<Workload, 'frame' | 'count'>>;

/** Makes this file a peer, which runs on the page. */
export function definePeer(setUp: (canvas: HTMLCanvasElement, size: number) => PeerWorkload | Promise<PeerWorkload>) {
  const probe = new GlProbe();
  let workload: PeerWorkload;
  let driver: WorkloadDriver;

  globalThis.contender = {
    async setUp(size) {
      const canvas = Object.assign(document.createElement('canvas'), { width: CANVAS_SIZE, height: CANVAS_SIZE });
      workload = await setUp(place(canvas), size);
      driver = new WorkloadDriver(workload);
      return { leadIn: workload.leadIn ?? 0, note: workload.note };
    },
    async run(run) {
      const samples: Sample[] = [];
      const frame = () => driver.frame(run);
      for (const startedAt = performance.now(); !isOver(run, samples.length, startedAt); await nextTask()) {
        driver.prepare();
        samples.push(probe.measure(run.kind, frame));
      }
      return samples;
    },
    summarize: async () => ({ count: workload.count(), figures: (await workload.report?.()) ?? {} }),
    picture: async () => withPng(probe.picture),
  } satisfies FramePage;
}

const hop = new MessageChannel();

/** Each frame is a task of its own, as in an app, with none of a timer's least delay. */
function nextTask(): Promise<unknown> {
  return new Promise((resolve) => {
    hop.port1.onmessage = resolve;
    hop.port2.postMessage(0);
  });
}
