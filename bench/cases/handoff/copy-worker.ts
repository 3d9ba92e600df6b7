import { expose } from 'comlink';
import { openReceiver } from '../../../src/render-thread/core/open-receiver.js';
import { Vitals } from '../../../src/shared/vitals.js';
import { createParcelMirror } from './parcel-mirror.js';

let parcels: ReturnType<typeof createParcelMirror>;

const control = {
  async start(port: MessagePort) {
    const receiver = await openReceiver(port, new Vitals());
    parcels = createParcelMirror(receiver);
    const receive = () => {
      parcels.mirror.receive();
      parcels.mirror.acknowledge();
      receiver.whenFresh().then(receive);
    };
    receive();
  },
  verify: (bytes: number, number: number) => parcels.verify(bytes, number),
};

export type CopyWorker = typeof control;

expose(control);
