import type { IncomingMessage } from 'node:http';
import type { Plugin, PreviewServer, ViteDevServer } from 'vite';
import { type WebSocket, WebSocketServer } from 'ws';
import { PACKET_BYTES, SAMPLES_PER_SECOND, SOCKET_PATH } from './protocol.js';
import { createPacket } from './traffic.js';

const LOOPBACK_ADDRESS = /^(::1|(::ffff:)?127\.[\d.]+)$/;
const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** Feeds the entities page over a WebSocket on Vite's own port, for as long as a page listens. */
export function entityServer(): Plugin {
  return { name: 'entity-server', configureServer: serve, configurePreviewServer: serve };
}

/** Only this machine is served, even under `vite --host`, and no other site's page that is open on it. */
export function isLocal({ socket, headers }: IncomingMessage): boolean {
  return LOOPBACK_ADDRESS.test(socket.remoteAddress ?? '') && LOOPBACK_ORIGIN.test(headers.origin ?? '');
}

function serve({ httpServer }: ViteDevServer | PreviewServer): void {
  const server = new WebSocketServer({ noServer: true, maxPayload: 1024 });
  httpServer?.on('upgrade', (request: IncomingMessage, socket, head) => {
    if (request.url !== SOCKET_PATH) return;
    if (isLocal(request)) server.handleUpgrade(request, socket, head, feed);
    else socket.on('error', () => socket.destroy()).end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
  });
}

function feed(client: WebSocket): void {
  const timer = setInterval(() => {
    // A client that falls behind misses samples, and so costs no memory.
    if (client.bufferedAmount < PACKET_BYTES) client.send(createPacket(performance.now() / 1000));
  }, 1000 / SAMPLES_PER_SECOND);
  client.on('close', () => clearInterval(timer)).on('error', () => client.terminate());
}
