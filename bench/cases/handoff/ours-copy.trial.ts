import { transfer, wrap } from 'comlink';
import { Engine } from '../../../src/game-thread/core/engine.js';
import { loadTransport } from '../../../src/game-thread/core/handoff/open-sender.js';
import { WORLD_DEFAULTS } from '../../../src/shared/settings.js';
import type { CopyWorker } from './copy-worker.js';
import { defineCourier } from './courier.js';
import { createParcel } from './parcel.js';

defineCourier(async (bytes) => {
  const engine = new Engine({ settings: WORLD_DEFAULTS, notify() {} });
  const { port1, port2 } = new MessageChannel();
  const sender = (await loadTransport(engine))(port1);
  engine.connect(sender);
  const parcel = createParcel(engine, bytes);
  const worker = wrap<CopyWorker>(new Worker(new URL('./copy-worker.ts', import.meta.url), { type: 'module' }));
  await worker.start(transfer(port2, [port2]));
  return {
    note: 'the transport of pages without isolation, which copies out of one heap and into another',
    open: parcel.open,
    deliver() {
      parcel.publish();
      return sender.whenAcknowledgedPast(engine.publisher.publication - 1);
    },
    verify: (number) => worker.verify(bytes, number),
  };
});
