// Driven from outside the page, where the browser itself counts workers, and on a build, which starts far faster.
import { join } from 'node:path';
import { chromium } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { serveContender } from '../../bench/harness/node/site.js';
import { launchOptions } from '../../scripts/chromium.js';
import { openWatchedPage } from '../support/pages.js';

let site;
let browser;

beforeAll(async () => {
  site = await serveContender({ kind: 'trial', file: join(import.meta.dirname, 'mount-cycles.page.ts') });
  browser = await chromium.launch(launchOptions());
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
});

async function openPage() {
  const page = await openWatchedPage(browser);
  const problems = [];
  page.on('pageerror', (error) => problems.push(error));
  await page.goto(site.url);
  const expectApps = async (count) => {
    await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(2 * count);
    expect([await page.locator('canvas').count(), problems]).toEqual([count, []]);
  };
  return { page, expectApps };
}

test('leaves no worker and no context behind after 30 mounts', async () => {
  const { page, expectApps } = await openPage();
  const keeper = await page.evaluateHandle(() => mountBox());
  const drawCalls = await page.evaluate(async () => {
    const counts = [];
    while (counts.length < 30) {
      const app = await mountBox();
      counts.push((await app.stats()).drawCalls);
      await app.dispose();
    }
    return counts;
  });
  expect(drawCalls).toEqual(Array(30).fill(1));
  await expectApps(1);
  // Were contexts piling up, the browser would have taken the oldest away.
  expect(await keeper.evaluate((app) => app.step().then(() => app.stats()))).toMatchObject({ rendererRestarts: 0 });
}, 120_000);

test('can be disposed after any message of its start-up', async () => {
  const { page, expectApps } = await openPage();
  const codes = await page.evaluate(async () => {
    const seen = [];
    for (;;) {
      const outcome = await mountBox(seen.length + 1).catch(({ code }) => code);
      if (typeof outcome !== 'string') return outcome.dispose().then(() => seen);
      seen.push(outcome);
    }
  });
  expect(codes.length).toBeGreaterThan(8);
  expect(new Set(codes)).toEqual(new Set(['DISPOSED']));
  await expectApps(0);
});

test('runs on a page that is served over plain HTTP', async () => {
  const { page, expectApps } = await openPage();
  const origin = 'http://plain.test/';
  await page.route(`${origin}**`, async (route) => {
    await route.fulfill({ response: await route.fetch({ url: route.request().url().replace(origin, site.url) }) });
  });
  await page.goto(origin);
  const seen = await page.evaluate(async () => ({ isSecureContext, ...(await (await mountBox()).stats()) }));
  expect(seen).toMatchObject({ isSecureContext: false, transport: 'copy', drawCalls: 1 });
  await expectApps(1);
});
