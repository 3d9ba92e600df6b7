import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';
import { requireProgram } from '../../scripts/programs.js';
import { POLICY } from '../package/consumer.js';
import { PATIENCE, visit } from '../package/visit.js';
import { buildDemo, countColors, hideAllButCanvases } from './built-demo.js';

const page = readFileSync(join(import.meta.dirname, '../../docs/hosting.md'), 'utf8');
const [, block] = page.match(/```nginx\n([^`]*)```/);

let demo;
let nginx;
let url;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

beforeAll(async () => {
  const program = requireProgram('nginx', 'nginx');
  demo = await buildDemo();
  // Started by root, nginx reads files as nobody.
  chmodSync(demo.folder, 0o755);
  const address = `127.0.0.1:${await freePort()}`;
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const server = `server { listen ${address}; ${block.replace('/var/www/game', demo.dist)} }`;
  const http = `http { include /etc/nginx/mime.types; access_log off; ${temporary.join(' ')} ${server} }`;
  writeFileSync(join(demo.folder, 'nginx.conf'), `daemon off; pid nginx.pid; events {} ${http}`);
  nginx = spawn(program, ['-p', demo.folder, '-c', 'nginx.conf', '-e', 'stderr'], { stdio: 'inherit' });
  url = `http://${address}/game/`;
});

afterAll(async () => {
  if (nginx?.kill()) await once(nginx, 'exit');
  demo?.remove();
});

const untilListening = () => expect.poll(() => fetch(url).then(({ status }) => status)).toBe(200);

test("the documented block sends its headers with a worker's script, on a 304 too", async () => {
  await untilListening();
  const script = `${url}assets/${readdirSync(join(demo.dist, 'assets')).find((name) => name.startsWith('render-worker'))}`;
  const first = await fetch(script);
  const replies = [first, await fetch(script, { headers: { 'If-None-Match': first.headers.get('etag') } })];
  expect(replies.map(({ status }) => status)).toEqual([200, 304]);
  for (const { headers } of replies) {
    expect(Object.fromEntries(headers)).toMatchObject({
      'cross-origin-opener-policy': 'same-origin',
      'cross-origin-embedder-policy': 'require-corp',
      'content-security-policy': POLICY,
    });
  }
});

test.each(['', 'lines/'])('the built demo is isolated and draws at /game/%s', { timeout: 120_000 }, async (scene) => {
  await untilListening();
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());
  await visit(browser, `${url}${scene}?paused`, async (tab) => {
    await tab.waitForFunction(() => window.app);
    await tab.evaluate(() => app.step(2));
    expect(await tab.evaluate(() => crossOriginIsolated)).toBe(true);
    const links = await tab.locator('nav a').evaluateAll((all) => all.map(({ href }) => href));
    expect(links.length).toBeGreaterThan(1);
    for (const link of links) expect([link, (await fetch(link)).status]).toEqual([expect.stringContaining(url), 200]);
    await tab.evaluate(hideAllButCanvases);
    const colors = async () => countColors(PNG.sync.read(await tab.screenshot()));
    await expect.poll(colors, PATIENCE).toBeGreaterThan(10);
  });
});
