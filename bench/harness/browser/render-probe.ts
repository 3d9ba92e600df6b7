// Wraps GL, ports and requestAnimationFrame in a render worker, from outside the library. Import it before anything else.
import { expose } from 'comlink';
import type { FrameSample, Run } from '../protocol.js';
import { Baton } from './baton.js';
import { type FrameKind, GlProbe } from './gl-probe.js';
import { timePorts } from './port-probe.js';

const FREE_FRAME_MS = 16;
const FREE_FRAME: FrameKind = { kind: 'warm-up', uncut: false };

const probe = new GlProbe();
const callbacks = new Map<number, FrameRequestCallback>();
let lastRequest = 0;
let freeRunning = true;
let kind = FREE_FRAME;
let samples: FrameSample[] = [];

globalThis.requestAnimationFrame = (callback) => {
  callbacks.set(++lastRequest, callback);
  return lastRequest;
};
globalThis.cancelAnimationFrame = (request) => void callbacks.delete(request);

let onPacket = (_arrivalMs: number): void => {};
timePorts((ms, isPacket) => isPacket && onPacket(ms));

function drawFrame(frameKind: FrameKind): FrameSample {
  const due = [...callbacks.values()];
  callbacks.clear();
  return probe.measure(frameKind, () => {
    for (const callback of due) callback(performance.now());
  });
}

setInterval(() => freeRunning && drawFrame(FREE_FRAME), FREE_FRAME_MS);

const control = {
  connect(buffer: SharedArrayBuffer) {
    new Baton(buffer).serve(() => void samples.push(drawFrame(kind)));
  },
  /** For the copying transport: draws each packet as it arrives, and counts its arrival as part of the frame. */
  followPackets() {
    onPacket = (arrivalMs) => {
      if (freeRunning) return;
      const sample = drawFrame(kind);
      samples.push({ ...sample, ms: sample.ms + arrivalMs });
    };
  },
  /** From now on, draws only when it is this worker's turn. */
  begin(run: Run) {
    freeRunning = false;
    kind = run;
    samples = [];
  },
  samples: () => samples,
  /** Draws by the clock again, as it does during set-up, so that fences end. */
  release() {
    freeRunning = true;
  },
  picture: () => probe.picture,
};

export type RenderProbe = typeof control;

// The page's first message brings the port, and is none of the library's business.
addEventListener(
  'message',
  (event) => {
    event.stopImmediatePropagation();
    expose(control, event.ports[0]);
  },
  { once: true },
);
