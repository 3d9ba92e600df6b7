import type { RenderProxy } from '../../../src/render-thread/core/proxy.js';
import { WorldMirror } from '../../../src/render-thread/core/world-mirror.js';
import type { Receiver } from '../../../src/shared/handoff/transport.js';
import { Tracer } from '../../../src/shared/trace.js';
import { Vitals } from '../../../src/shared/vitals.js';
import { holdsPayload } from './payload.js';
import { PARCEL_PROXY } from './ring-signals.js';

/** The production mirror, and a check of the parcel that it took last. */
export function createParcelMirror(receiver: Receiver) {
  const words = { first: 0, end: 0 };
  const proxy: RenderProxy = {
    records(range) {
      words.first = range.pointer / 4;
      words.end = (range.pointer + range.bytes) / 4;
    },
    dispose() {},
  };
  const registry = { [PARCEL_PROXY]: () => proxy };
  return {
    mirror: new WorldMirror({ receiver, registry, host: {}, vitals: new Vitals(), tracer: new Tracer(), notify() {} }),
    verify: (bytes: number, number: number) =>
      holdsPayload(receiver.heap.i32.subarray(words.first, words.end), bytes, number),
  };
}
