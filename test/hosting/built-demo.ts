import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { run } from '../package/consumer.js';

export const DEMO = resolve(import.meta.dirname, '../../demo');

/** The path of each scene from the demo's top, where the first is. */
export const SCENES = ['', ...readdirSync(DEMO).map((name) => `${name}/`)].filter(
  (path) => path !== 'dist/' && existsSync(join(DEMO, path, 'index.html')),
);

/** Builds the demo into `dist` in a new folder. */
export async function buildDemo() {
  const folder = mkdtempSync(join(tmpdir(), 'twinloop-demo-'));
  const dist = join(folder, 'dist');
  await run(DEMO, process.execPath, '../node_modules/vite/bin/vite.js', 'build', '--outDir', dist);
  return { folder, dist, remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }) };
}

/** How many colours a decoded PNG has, at 4 bits a channel. A blank canvas has one. */
export function countColors({ data }) {
  const colors = new Set();
  for (let at = 0; at < data.length; at += 4) colors.add(data.readUInt32LE(at) & 0xf0f0f0);
  return colors.size;
}

/** For `page.evaluate`: leaves only the canvases on show, so that text cannot pass for a picture. */
export function hideAllButCanvases() {
  // The stress tool's page has none.
  if (!document.querySelector('canvas')) return;
  for (const element of document.body.querySelectorAll('*')) {
    element.style.visibility = element.matches('canvas') ? 'visible' : 'hidden';
  }
}
