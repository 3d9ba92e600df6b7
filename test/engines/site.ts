// Production builds, served as a static host would, and opened in any engine.
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished } from 'vitest';
import { openTab } from '../../scripts/engines/index.js';
import { WATCH_GL } from '../support/gl-watch.js';

export const PATIENCE = { timeout: 120_000, interval: 250 };
export const SLOW = { timeout: 400_000 };
const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/** WebKit's driver has no console to read, so the page keeps its own. */
function watchProblems() {
  if (!globalThis.document || globalThis.problems) return;
  globalThis.problems = [];
  addEventListener('error', ({ message }) => problems.push(message));
  addEventListener('unhandledrejection', ({ reason }) => problems.push(String(reason)));
  console.error = (...args) => problems.push(args.join(' '));
  // A render worker that crashes is replaced with only a warning.
  console.warn = (...args) => /replacing/.test(args.join(' ')) && console.error(...args);
}

async function serve(folder, isolated, extend) {
  const server = createServer(({ url }, response) => {
    const path = join(folder, new URL(url, 'http://localhost').pathname.replace(/\/$/, '/index.html'));
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? (path.endsWith('.svg') ? 'image/svg+xml' : 'application/octet-stream');
    response.writeHead(200, { 'Content-Type': type, ...(isolated && ISOLATION) });
    if (path.endsWith('.js')) response.write(`${WATCH_GL}(${watchProblems})();`);
    response.end(readFileSync(path));
  });
  extend?.(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Opens `path` of the build in `folder` in a new browser, which lasts until `close` or the end of the test. */
export async function openSite(engine, folder, { path = '', isolated = true, extendServer, ...options } = {}) {
  const url = await serve(folder, isolated, extendServer);
  const tab = await openTab(engine, { sharedMemory: isolated, ...options });
  let closed;
  const close = () => {
    closed ??= tab.close();
    return closed;
  };
  onTestFinished(close);
  await tab.goto(url + path);
  return {
    close,
    evaluate: tab.evaluate,
    /** Uncaught and logged errors, replaced renderers, and GL faults. */
    problems: () => tab.evaluate(() => [...new Set([...problems, ...glFaults])]),
    /** What the user sees, from the top left. VITE_PICTURES names a folder in which the last of each name is kept. */
    async picture(name = engine) {
      const png = Buffer.from(await tab.screenshot());
      const file = `${expect.getState().currentTestName} ${name}`.replace(/\W+/g, '-');
      if (existsSync(process.env.VITE_PICTURES ?? ''))
        writeFileSync(join(process.env.VITE_PICTURES, `${file}.png`), png);
      return PNG.sync.read(png);
    },
  };
}

/** How many pixels pass `test([r, g, b])` in the square of side `size` at the picture's top left. */
export function countPixels({ data, width }, test, size) {
  let count = 0;
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) if (test(data.subarray((y * width + x) * 4))) count++;
  }
  return count;
}
