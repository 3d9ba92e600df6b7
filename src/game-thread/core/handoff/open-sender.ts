import { COMMAND_BLOCK_BYTES } from '../../../shared/handoff/command-ring.js';
import { SharedSender } from '../../../shared/handoff/shared-sender.js';
import { LINK_LOST, type Reply, type Sender, type SenderOptions } from '../../../shared/handoff/transport.js';
import type { Engine } from '../engine.js';

/**
 * Loads the engine's transport. The function that it gives opens a handoff to the renderer at the other end of `port`,
 * and its sender must be connected before the world publishes again.
 */
export async function loadTransport(engine: Engine) {
  const { heap, publisher, vitals, components } = engine;
  const copying = vitals.transport === 'copy' && (await import('../../../shared/handoff/copy/copy-sender.js'));
  const onReply = (...reply: Reply) => components.reply(...reply);
  return (port: MessagePort, overrides?: Partial<SenderOptions>): Sender => {
    const { publication } = publisher;
    const options = { commandBlockBytes: COMMAND_BLOCK_BYTES, publication, commandCursor: 0, port, ...overrides };
    // The new sender takes the room of the old, so a full heap does not keep a renderer from being replaced.
    publisher.disconnect();
    const sender = new (copying ? copying.CopySender : SharedSender)(heap, { ...options, vitals, onReply });
    port.onmessage = ({ data }) => (data === LINK_LOST ? port.postMessage(sender.link) : sender.receive(data));
    port.postMessage(sender.link);
    return sender;
  };
}
