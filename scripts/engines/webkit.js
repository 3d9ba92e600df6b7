// Drives WebKitGTK's MiniBrowser by WebDriver. No Node library launches Debian's build.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { findLibraryFile, requireProgram } from '../programs.js';
import { openDisplay } from './display.js';

/** Room for the window's tool bar. */
const TOOL_BAR_HEIGHT = 60;
const START_POLLS = 600;

/** @type {(options: import('./index.js').TabOptions) => Promise<import('./index.js').Tab>} */
export async function openWebKit({ width, height, sharedMemory }) {
  const program = requireProgram('WebKitWebDriver', 'webkit2gtk-driver');
  const port = await findFreePort();
  const display = await openDisplay();
  const env = { ...display.env, ...(sharedMemory && { JSC_useSharedArrayBuffer: '1' }) };
  const driver = spawn(program, [`--port=${port}`], { env, stdio: 'ignore' });
  // The browser ends with its display, even if it has hung.
  const close = () => {
    driver.kill();
    display.close();
  };
  try {
    for (let poll = 0; poll < START_POLLS && !(await send(port, '/status').catch(() => {})); poll++) await sleep(50);
    const binary = findLibraryFile('webkit2gtk-4.1/MiniBrowser');
    const args = ['--automation', '--features=+AllowWebGLInWorkers'];
    const alwaysMatch = { 'webkitgtk:browserOptions': { binary, args }, timeouts: { script: 3_600_000 } };
    const session = `/session/${(await send(port, '/session', { capabilities: { alwaysMatch } })).sessionId}`;
    await send(port, `${session}/window/rect`, { width, height: height + TOOL_BAR_HEIGHT });
    return {
      goto: (url) => send(port, `${session}/url`, { url }),
      evaluate: (script) => send(port, `${session}/execute/sync`, { script: `return ${script}`, args: [] }),
      screenshot: async () => Buffer.from(await send(port, `${session}/screenshot`), 'base64'),
      close: async () => close(),
    };
  } catch (error) {
    close();
    throw error;
  }
}

/** Not by `fetch`, which gives up on a reply after five minutes. @param {number} port @param {string} path @param {object} [body] */
async function send(port, path, body) {
  const sent = request({ host: '127.0.0.1', port, path, method: body ? 'POST' : 'GET', agent: false });
  const [reply] = await once(sent.end(JSON.stringify(body)), 'response');
  const { value } = JSON.parse(await text(reply));
  if (reply.statusCode !== 200) throw new Error(`WebKit: ${value.error}: ${value.message}`);
  return value;
}

async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}
