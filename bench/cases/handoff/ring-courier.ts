import { wrap } from 'comlink';
import { Engine } from '../../../src/game-thread/core/engine.js';
import { SharedSender } from '../../../src/shared/handoff/shared-sender.js';
import { WORLD_DEFAULTS } from '../../../src/shared/settings.js';
import type { Courier } from './courier.js';
import { createParcel } from './parcel.js';
import { SIGNAL } from './ring-signals.js';
import type { RingWorker } from './ring-worker.js';

/** The production engine and sender here, and the production receiver and mirror in a worker. */
export async function createRingCourier(bytes: number, asleep: boolean): Promise<Courier> {
  const engine = new Engine({ settings: WORLD_DEFAULTS, notify() {} });
  const { heap, publisher } = engine;
  const sender = new SharedSender(heap, { commandBlockBytes: 2 ** 16, publication: 0, commandCursor: 0 });
  engine.connect(sender);
  const parcel = createParcel(engine, bytes);
  const signals = new Int32Array(new SharedArrayBuffer(SIGNAL.stride * 4));
  const worker = new Worker(new URL('./ring-worker.ts', import.meta.url), { type: 'module' });
  await wrap<RingWorker>(worker)(sender.link, signals, bytes, asleep);

  return {
    note: asleep
      ? 'both threads sleep, and are woken by futex, as a paused world waits for a fence'
      : 'both threads poll, as running ticks and frames do, so no thread has to be woken',
    open: parcel.open,
    deliver() {
      parcel.publish();
      if (asleep) {
        Atomics.store(signals, SIGNAL.published, publisher.publication);
        Atomics.notify(signals, SIGNAL.published);
        return sender.whenAcknowledgedPast(publisher.publication - 1);
      }
      while (sender.acknowledged < publisher.publication);
      return undefined;
    },
    verify(number) {
      while (Atomics.load(signals, SIGNAL.checked) <= number);
      return Atomics.load(signals, SIGNAL.whole) === number + 1;
    },
  };
}
