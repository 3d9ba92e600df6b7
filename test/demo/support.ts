import { chromium } from 'playwright';
import { createServer } from 'vite';
import { onTestFinished } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';

export const PATIENCE = { timeout: 90_000, interval: 300 };

/** Serves the demo and opens an empty browser page, both until the test ends. */
export async function openDemo(viewport) {
  const server = await createServer({
    root: 'demo',
    cacheDir: '../.cache/demo',
    optimizeDeps: { force: true },
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());
  return { page: await browser.newPage({ viewport }), url: server.resolvedUrls.local[0] };
}
