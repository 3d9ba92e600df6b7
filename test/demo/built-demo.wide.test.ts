import { existsSync, readdirSync } from 'node:fs';
import { chromium } from 'playwright';
import { build, createLogger, preview } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';
import { openWatchedPage } from '../support/pages.js';
import { measureShare, PATIENCE } from './support.js';

const SCENES = readdirSync('demo').filter((name) => name !== 'dist' && existsSync(`demo/${name}/index.html`));
/** These draw nothing without the dev server's feed, or nothing at all. */
const UNDRAWN = ['entities', 'stress'];
const warnings = [];
let server;
let browser;

beforeAll(async () => {
  const warn = (message) => warnings.push(message);
  const site = { root: 'demo', build: { outDir: '../.cache/built-demo', emptyOutDir: true } };
  await build({ ...site, logLevel: 'warn', customLogger: { ...createLogger('warn'), warn, warnOnce: warn } });
  server = await preview({ ...site, base: '/a/sub-path/', preview: { host: '127.0.0.1', port: 0 } });
  browser = await chromium.launch(launchOptions());
});
afterAll(() => Promise.all([browser?.close(), server?.close()]));

async function open(path, prepare = () => {}) {
  const page = await openWatchedPage(browser, { viewport: { width: 360, height: 480 }, hasTouch: true });
  await page.addInitScript(prepare);
  await page.goto(server.resolvedUrls.local[0] + path);
  await page.waitForSelector('#loading[hidden]', { ...PATIENCE, state: 'attached' });
  return page;
}

test('builds with no warning', () => expect(warnings).toEqual([]));

test.each(SCENES.filter((name) => !UNDRAWN.includes(name)))(
  'draws %s under a sub-path at phone width, with its source',
  async (scene) => {
    const page = await open(`${scene}/`);
    await expect.poll(() => measureShare(page, (...rgb) => Math.max(...rgb) > 140), PATIENCE).toBeGreaterThan(0.2);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    await page.click('#show-source');
    expect(await page.textContent('#source pre')).toContain('defineGame');
    expect(await page.textContent('#problem')).toBe('');
  },
  180_000,
);

test('starts the arena at a tap on its scoreboard, and plays its sounds', async () => {
  const page = await open('', () => {
    const { start } = AudioScheduledSourceNode.prototype;
    window.tones = 0;
    AudioScheduledSourceNode.prototype.start = function (when) {
      window.tones++;
      start.call(this, when);
    };
  });
  const { x, y } = await page.evaluate(() => app.game.locate('start'));
  await page.touchscreen.tap(x, y);
  await expect.poll(() => page.textContent('#status'), PATIENCE).toContain('Wave 1');
  await page.keyboard.down('Space');
  await expect.poll(() => page.evaluate(() => window.tones), PATIENCE).toBeGreaterThan(5);
  expect(await page.textContent('#problem')).toBe('');
}, 180_000);

test.each([
  ['page', ['tick', 'frame'], []],
  ['game', ['frame'], ['tick']],
  ['renderer', ['tick'], ['frame']],
])('blocks the %s at a button, while %s go on', { timeout: 180_000 }, async (thread, going, stopped) => {
  const page = await open('physics/');
  // Polls for a stretch of a second or more in which the counters did just that.
  const block = () =>
    page.evaluate(async (label) => {
      const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
      let before = await app.stats();
      [...document.querySelectorAll('button')].find((button) => button.textContent === label).click();
      if (label !== 'Block page') {
        before = await sleep(600).then(() => app.stats());
        await sleep(1000);
      }
      const after = await app.stats();
      await app.fence();
      return Object.fromEntries(['tick', 'frame'].map((name) => [name, after[name] > before[name]]));
    }, `Block ${thread}`);
  const expected = Object.fromEntries([...going.map((name) => [name, true]), ...stopped.map((name) => [name, false])]);
  await expect.poll(block, PATIENCE).toEqual(expected);
});
