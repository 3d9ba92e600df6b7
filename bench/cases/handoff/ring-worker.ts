import { expose } from 'comlink';
import type { RenderProxy } from '../../../src/render-thread/proxy.js';
import { WorldMirror } from '../../../src/render-thread/world-mirror.js';
import type { SharedLink } from '../../../src/shared/handoff/shared-link.js';
import { SharedReceiver } from '../../../src/shared/handoff/shared-receiver.js';
import { Tracer } from '../../../src/shared/trace.js';
import { Vitals } from '../../../src/shared/vitals.js';
import { holdsPayload } from './payload.js';
import { PARCEL_PROXY, SIGNAL } from './ring-signals.js';

export type RingWorker = typeof start;

function start(link: SharedLink, signals: Int32Array, bytes: number, asleep: boolean): void {
  const receiver = new SharedReceiver(link, { postMessage() {} });
  const words = { first: 0, end: 0 };
  const proxy: RenderProxy = {
    records(range) {
      words.first = range.pointer / 4;
      words.end = (range.pointer + range.bytes) / 4;
    },
    dispose() {},
  };
  const registry = { [PARCEL_PROXY]: () => proxy };
  const mirror = new WorldMirror({
    receiver,
    registry,
    host: {},
    vitals: new Vitals(),
    tracer: new Tracer(),
    notify() {},
  });

  const receiveOne = (number: number) => {
    if (asleep) Atomics.wait(signals, SIGNAL.published, number);
    while (!mirror.receive());
    mirror.acknowledge();
    if (holdsPayload(receiver.heap.i32.subarray(words.first, words.end), bytes, number)) {
      Atomics.add(signals, SIGNAL.whole, 1);
    }
    Atomics.add(signals, SIGNAL.checked, 1);
  };
  setTimeout(() => {
    for (let number = 0; ; number++) receiveOne(number);
  });
}

expose(start);
