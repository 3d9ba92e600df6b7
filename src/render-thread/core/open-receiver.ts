import { SharedReceiver } from '../../shared/handoff/shared-receiver.js';
import { LINK_LOST, type Receiver } from '../../shared/handoff/transport.js';
import type { Vitals } from '../../shared/vitals.js';

/** Joins the handoff that the game worker opens at the other end of `port`. */
export async function openReceiver(port: MessagePort, vitals: Vitals): Promise<Receiver> {
  // Before the port has a listener, so that packets wait in it meanwhile.
  const copying = vitals.transport === 'copy' && (await import('../../shared/handoff/copy/copy-receiver.js'));
  const link = await new Promise<never>((resolve) => {
    port.onmessage = ({ data }) => resolve(data as never);
    // Firefox can drop shared memory that is on its way over a port that was just transferred.
    port.onmessageerror = () => port.postMessage(LINK_LOST);
  });
  if (!copying) return new SharedReceiver(link, port);
  const receiver = new copying.CopyReceiver(link, port, vitals);
  port.onmessage = ({ data }) => receiver.receive(data);
  return receiver;
}
