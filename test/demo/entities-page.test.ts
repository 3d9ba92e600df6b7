import { chromium } from 'playwright';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';

const PATIENCE = { timeout: 90_000, interval: 300 };

test('draws 50,000 entities from the socket that the game worker opens, in one draw', {
  timeout: 180_000,
}, async () => {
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
  const page = await browser.newPage({ viewport: { width: 720, height: 480 } });
  await page.goto(`${server.resolvedUrls.local[0]}entities/`);

  await expect.poll(() => page.textContent('#entities'), PATIENCE).toBe('50,000');
  await expect.poll(() => page.textContent('#draws'), PATIENCE).toBe('1');
  await expect.poll(async () => Number(await page.textContent('#packets')), PATIENCE).toBeGreaterThan(5);
  // An empty view compresses to a few hundred bytes.
  const clip = { x: 420, y: 120, width: 280, height: 240 };
  await expect.poll(async () => (await page.screenshot({ clip })).length, PATIENCE).toBeGreaterThan(20_000);
  expect(await page.textContent('#problem')).toBe('');
});
