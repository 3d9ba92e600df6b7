import { expect } from 'vitest';
import { openWatchedPage } from '../support/pages.js';

export const PATIENCE = { timeout: 50_000 };

/**
 * Opens `url` in a fresh context and hands the page to `use`. Fails on any error, failed request or reload.
 * Returns the addresses of the scripts that the page and its workers loaded.
 */
export async function visit(browser, url, use) {
  const context = await browser.newContext({ viewport: { width: 200, height: 200 } });
  const page = await openWatchedPage(context);
  page.setDefaultTimeout(PATIENCE.timeout);
  const scripts = new Set();
  let loads = 0;
  const failed = new Promise((_, reject) => {
    page.on('pageerror', reject);
    page.on('console', (message) => message.type() === 'error' && reject(new Error(message.text())));
    page.on('request', (request) => request.isNavigationRequest() && ++loads > 1 && reject(new Error('It reloaded.')));
    context.on('response', (response) => {
      if (response.status() >= 400) reject(new Error(`${response.url()} gave ${response.status()}.`));
      if (/\.(js|wasm)$/.test(response.url())) scripts.add(response.url());
    });
  });
  try {
    await page.addInitScript(() => {
      new MutationObserver((changes) => {
        window.canvasRemoved ||= changes.some(({ removedNodes }) => removedNodes.length > 0);
      }).observe(document, { childList: true, subtree: true });
    });
    await Promise.race([failed, page.goto(url).then(() => use(page))]);
  } finally {
    await context.close();
  }
  return [...scripts];
}

/** Waits until main.ts has run to its end, which is to dispose the app. */
export async function runsToItsEnd(page) {
  await page.waitForFunction(() => window.canvasRemoved);
  // Importing it again gives its outcome: a failed mount removes the canvas too.
  await page.evaluate('import(document.querySelector("script[src]:not([src*=vite])").src).then(() => {})');
  expect(await page.locator('canvas').count()).toBe(0);
}

export async function showsSparks(page) {
  await page.waitForFunction(() => window.app);
  await page.evaluate(() => app.game.moveTo(2).then(() => app.step(30)));
  expect((await page.evaluate(() => app.stats())).particles).toBeCloseTo(50_000, -3);
  const onRight = (test) => expect.poll(() => countPixels(page, (color, x) => x > 64 && test(color)), PATIENCE);
  await onRight(isSpark).toBeGreaterThan(50);
  await onRight(isGreen).toBeGreaterThan(10);
  expect(await countPixels(page, (color, x) => x < 48 && isLit(color))).toBe(0);
}

export async function showsCrowd(page) {
  await page.waitForFunction(() => window.app);
  // Before the first tick there is only the statue, whose middle is painted.
  await expect.poll(() => countPixels(page, isRed), PATIENCE).toBeGreaterThan(30);
  expect(await countPixels(page, isLit)).toBeLessThan(1000);
  await page.evaluate(() => app.step(2));
  expect((await page.evaluate(() => app.stats())).particles).toBe(2000);
  await expect.poll(() => countPixels(page, isLit), PATIENCE).toBeGreaterThan(2000);
}

/** A model under a sun, with a shadow and an environment. */
export async function showsModel(page) {
  await page.waitForFunction(() => window.app);
  await page.evaluate(() => app.step());
  await expect.poll(() => countPixels(page, isLit), { ...PATIENCE, message: page.url() }).toBeGreaterThan(100);
}

export async function showsLevels(page) {
  await page.waitForFunction(() => window.app);
  await page.evaluate(() => app.step());
  await expect.poll(() => countPixels(page, isGreen), PATIENCE).toBeGreaterThan(100);
  await expect.poll(() => page.evaluate(async () => (await app.stats()).triangles), PATIENCE).toBeLessThan(600);
}

/** A green label over a red button, with no complaint from the content security policy. */
export async function showsWidgets(page) {
  await page.waitForFunction(() => window.app);
  await expect.poll(() => countPixels(page, isRed), PATIENCE).toBeGreaterThan(2000);
  expect(await countPixels(page, isGreen)).toBeGreaterThan(2000);
  await page.getByRole('button', { name: 'Reset' }).waitFor({ state: 'attached' });
  expect(await page.evaluate(() => app.game.violations())).toEqual([]);
}

export async function followsPixelRatio(page) {
  const devTools = await page.context().newCDPSession(page);
  // Emulation updates media queries only when the window's size changes too. The container's size stays.
  const metrics = { width: 250, height: 250, deviceScaleFactor: 1.5, mobile: false };
  await devTools.send('Emulation.setDeviceMetricsOverride', metrics);
  const width = () => page.evaluate(async () => (await createImageBitmap(await app.screenshot())).width);
  await expect.poll(width, PATIENCE).toBe(192);
}

export async function sharesThree(page) {
  await page.waitForFunction(() => window.app);
  expect(await page.evaluate(() => app.game.sharesThree())).toBe(true);
}

export const isLit = ([r, g, b]) => r + g + b > 30;
export const isRed = ([r, g, b]) => r > 60 && g < r / 5 && b < r / 5;
export const isSpark = ([r, , b]) => r > 150 && r > b;
export const isGreen = ([r, g, b]) => g > 60 && r < g / 2 && b < g / 2;

export async function countPixels(page, test) {
  const png = await page.screenshot({ clip: await page.locator('#view').boundingBox() });
  const { width, data } = await page.evaluate(
    async (bytes) => {
      const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
      context.drawImage(bitmap, 0, 0);
      return { width: bitmap.width, data: context.getImageData(0, 0, bitmap.width, bitmap.height).data };
    },
    [...png],
  );
  let count = 0;
  for (let at = 0; at < data.length; at += 4) if (test(data.subarray(at, at + 3), (at / 4) % width)) count++;
  return count;
}
