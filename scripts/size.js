// Builds the first program against dist, runs it, and tells what the page and its workers downloaded beyond three.js.
// It is the README's with three more modules and a box of lines. With --readme it is the README's own.
import { basename, join, resolve } from 'node:path';
import { chromium } from 'playwright';
import { build, preview } from 'vite';
import { launchOptions } from './chromium.js';
import { weigh } from './weigh.js';

const root = resolve('test/package/app');
const outDir = resolve('.cache/size');
const config = {
  root,
  configFile: join(root, 'measured.config.ts'),
  logLevel: /** @type {const} */ ('error'),
  build: { outDir, emptyOutDir: true },
  preview: { host: '127.0.0.1', port: 0 },
};

await build(config);
const server = await preview(config);
const browser = await chromium.launch(launchOptions());
/** @type {Set<string>} */
const scripts = new Set();
try {
  const page = await browser.newPage();
  page.context().on('request', (request) => request.url().endsWith('.js') && scripts.add(request.url()));
  await page.goto(
    `${server.resolvedUrls?.local[0]}show.html?${process.argv.includes('--readme') ? 'readme' : 'sparks'}`,
  );
  await page.waitForFunction('window.app');
  // Some code is fetched only once a tick has been drawn.
  await page.evaluate('app.step(2)');
  await page.waitForLoadState('networkidle');
} finally {
  await browser.close();
  await server.close();
}

const kilobytes = (/** @type {number} */ bytes) => (bytes / 1024).toFixed(1).padStart(6);
let total = 0;
for (const url of scripts) {
  const { code, sources, gzipped } = weigh(join(outDir, new URL(url).pathname));
  total += gzipped;
  console.info(`${kilobytes(gzipped)}  ${basename(url)}`);
  /** @type {Map<string, number>} A folder's share of the gzipped size is taken to be its share of the text. */
  const parts = new Map();
  for (const [source, length] of sources) {
    const path = source.replace(/^(\.\.\/)*(dist\/|node_modules\/)?/, '');
    const part = process.argv.includes('--files') ? path : path.split('/').slice(0, -1).slice(0, 2).join('/') || path;
    parts.set(part, (parts.get(part) ?? 0) + (length * gzipped) / code.length);
  }
  for (const [part, bytes] of [...parts].sort(([, first], [, second]) => second - first)) {
    if (bytes > 100) console.info(`      ${kilobytes(bytes)}  ${part}`);
  }
}
console.info(`${kilobytes(total)}  KB gzipped beyond three.js`);
