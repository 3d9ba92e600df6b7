import { chromium } from 'playwright';
import { createServer } from 'vite';
import { onTestFinished } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';
import { openWatchedPage } from '../support/pages.js';

export const PATIENCE = { timeout: 90_000, interval: 300 };

/** Serves the demo and opens an empty browser page, both until the test ends. */
export async function openDemo(viewport) {
  const server = await createServer({
    root: 'demo',
    // Test files run side by side, and each empties its cache.
    cacheDir: `../.cache/demo-${process.env.VITEST_POOL_ID}`,
    optimizeDeps: { force: true },
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0 },
  });
  onTestFinished(() => server.close());
  await server.listen();
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());
  return { page: await openWatchedPage(browser, { viewport }), url: server.resolvedUrls.local[0] };
}

/** The share of a screenshot, in percent, whose pixels pass `matches(r, g, b)`. It runs in the page. */
export async function measureShare(page, matches, options = {}) {
  const png = await page.screenshot({
    timeout: PATIENCE.timeout,
    style: 'body > :not(#view) { opacity: 0 }',
    ...options,
  });
  return page.evaluate(`(async () => {
    const bitmap = await createImageBitmap(await (await fetch('data:image/png;base64,${png.toString('base64')}')).blob());
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
    pen.drawImage(bitmap, 0, 0);
    const { data } = pen.getImageData(0, 0, bitmap.width, bitmap.height);
    const matches = ${matches};
    return (data.filter((r, at) => at % 4 === 0 && matches(r, data[at + 1], data[at + 2])).length * 400) / data.length;
  })()`);
}
