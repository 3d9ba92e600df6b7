import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { ENTITY_COUNT, openPacket, SOCKET_PATH } from '../../demo/entities/protocol.js';
import { entityServer, isLocal } from '../../demo/entities/server.js';

async function connect(origin) {
  const httpServer = createServer().listen(0, '127.0.0.1');
  entityServer().configureServer({ httpServer });
  await once(httpServer, 'listening');
  const socket = new WebSocket(`ws://127.0.0.1:${httpServer.address().port}${SOCKET_PATH}`, { origin });
  socket.binaryType = 'arraybuffer';
  onTestFinished(() => {
    socket.terminate();
    httpServer.close();
  });
  return socket;
}

test('sends every entity, later each time, to a page on this machine', async () => {
  const socket = await connect('http://localhost:5173');
  const first = openPacket((await once(socket, 'message'))[0]);
  const second = openPacket((await once(socket, 'message'))[0]);
  expect(second.positions).toHaveLength(ENTITY_COUNT * 3);
  expect(second.time[0]).toBeGreaterThan(first.time[0]);
  expect(second.positions.at(-1)).not.toBe(first.positions.at(-1));
  expect(Math.hypot(...second.quaternions.subarray(-4))).toBeCloseTo(1);
});

test("refuses another site's page", async () => {
  const [error] = await once(await connect('http://localhost.example'), 'error');
  expect(error.message).toContain('403');
});

test('takes only loopback addresses for local', () => {
  const from = (remoteAddress) => isLocal({ socket: { remoteAddress }, headers: { origin: 'http://localhost' } });
  expect(['127.0.0.1', '::1', '::ffff:127.0.0.1', '192.0.2.7', undefined].map(from)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});
