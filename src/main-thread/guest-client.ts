import { now } from '../shared/clock.js';
import type { TwinloopError } from '../shared/errors.js';
import type { Guest } from '../shared/guest.js';
import type { Notice, WorkerControl } from '../shared/protocol.js';
import { Tracer } from '../shared/trace.js';
import type { Vitals } from '../shared/vitals.js';
import { BEAT_MS, Watchdog } from '../shared/watchdog.js';
import type { RendererClient } from './presenter.js';
import { unlessAborted } from './unless-aborted.js';
import type { WorkerEvents } from './worker-client.js';

/** A renderer in this thread, which answers the supervisor as a render worker does. */
export function createGuestClient(guest: Guest, vitals: Vitals, events: WorkerEvents): RendererClient {
  const ended = new AbortController();
  const { signal } = ended;
  const tracer = new Tracer();
  // Later, as a worker's would come: the supervisor may end the renderer on hearing it, and users' listeners run.
  const notify = (notice: Notice) => queueMicrotask(() => signal.aborted || events.notice(notice));
  const watchdog = new Watchdog(vitals, 'render', () => notify({ twinloop: 'peerHung' }));
  const heartbeat = setInterval(() => watchdog.beat(), BEAT_MS);
  const control: WorkerControl = {
    watch: (hangSeconds) => watchdog.watch(hangSeconds),
    now,
    startTrace: () => tracer.start(),
    stopTrace: () => tracer.stop(),
  };
  return {
    greeted: true,
    start: (_describe, port) => unlessAborted(guest.join({ port, vitals, tracer, notify, signal }), signal),
    async call(name, ...args): Promise<never> {
      signal.throwIfAborted();
      return Reflect.apply(control[name], control, args) as never;
    },
    // The host sizes its canvas, and decides when to draw.
    signal() {},
    terminate(reason: TwinloopError) {
      clearInterval(heartbeat);
      ended.abort(reason);
    },
  };
}
