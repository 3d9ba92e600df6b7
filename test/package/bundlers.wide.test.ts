import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';
import { openWatchedPage } from '../support/pages.js';
import { commitCopy, installApp, POLICY, pack, readManifest } from './consumer.js';
import {
  countPixels,
  isGreen,
  isRed,
  PATIENCE,
  runsToItsEnd,
  sharesThree,
  showsCrowd,
  showsLevels,
  showsModel,
  showsSparks,
  showsWidgets,
  visit,
} from './visit.js';
import { buildWithWebpack } from './webpack.js';

/** Installing takes as long as the registry does. */
const SLOW = 300_000;
const models = inject('models');
const MODELS = ['CesiumMan.gltf', 'CarbonSphereDraco.glb', 'BoxMeshopt.glb'];
const KTX2_MODEL = 'CesiumBalloonKTX2.glb';

let folder;
let tarball;
let browser;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'twinloop-package-'));
  tarball = await pack(join(folder, 'packed'));
  browser = await chromium.launch(launchOptions());
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

async function drawsOnColdDevServer(app) {
  const server = await app.serve('dev');
  await visit(browser, server.url, runsToItsEnd);
  await visit(browser, `${server.url}show.html?sparks`, showsSparks);
  await visit(browser, `${server.url}show.html?model#character.glb`, showsModel);
  await visit(browser, `${server.url}show.html?levels`, showsLevels);
  await visit(browser, `${server.url}show.html?panel`, showsWidgets);
  await visit(browser, `${server.url}show.html?three`, sharesThree);
  await visit(browser, `${server.url}host.html`, showsSparks);
  expect(server.log).not.toMatch(/new dependencies|reloading|error/i);
}

async function drawsUnderStrictPolicy(app) {
  const url = await app.host();
  await visit(browser, `${url}show.html?sparks`, showsSparks);
  await visit(browser, `${url}show.html?crowd`, showsCrowd);
  await visit(browser, `${url}show.html?levels`, showsLevels);
  await visit(browser, `${url}show.html?panel`, showsWidgets);
  if (!models) return;
  for (const file of [...MODELS, KTX2_MODEL]) cpSync(join(models, file), join(app.folder, 'dist', file));
  for (const file of MODELS) await visit(browser, `${url}show.html?model#${file}`, showsModel);
  for (const narrow of [url, await app.host(`${POLICY}; worker-src 'self' blob:`)]) {
    const page = await openWatchedPage(browser);
    const errors = [];
    page.on('console', (message) => errors.push(message.text()));
    await page.goto(`${narrow}show.html?model#${KTX2_MODEL}`);
    await expect.poll(() => errors.join(), PATIENCE).toMatch(/ASSET_INVALID.*worker-src and 'unsafe-eval'/);
    await showsModel(page);
    await page.close();
  }
  const wider = await app.host(`${POLICY} 'unsafe-eval'; worker-src 'self' blob:`);
  await visit(browser, `${wider}show.html?model#${KTX2_MODEL}`, showsModel);
}

describe('installed from the tarball', { timeout: SLOW }, () => {
  let app;

  beforeAll(async () => {
    app = await installApp(join(folder, 'newest'), tarball);
  }, SLOW);

  test('the programs run on a cold dev server, which finds no dependency late', () => drawsOnColdDevServer(app));

  test('an edit to the game shows, and leaves no stale worker or canvas', async () => {
    const path = join(app.folder, 'game.ts');
    const source = readFileSync(path, 'utf8');
    onTestFinished(() => writeFileSync(path, source));
    const page = await openWatchedPage(browser);
    await page.goto(`${(await app.serve('dev')).url}show.html?sparks`);
    const showsBox = async (isItsColor) => {
      await page.waitForFunction(() => window.app);
      await page.evaluate(() => app.step());
      await expect.poll(() => countPixels(page, isItsColor), PATIENCE).toBeGreaterThan(10);
      return page.evaluate(async () => (await navigator.locks.query()).held.map(({ name }) => name));
    };
    const before = await showsBox(isGreen);
    const reloaded = page.waitForEvent('load');
    writeFileSync(path, source.replace('#00ff00', '#ff0000'));
    await reloaded;
    const after = await showsBox(isRed);
    expect([before.length, after.length, new Set([...before, ...after]).size]).toEqual([2, 2, 4]);
    expect(await page.locator('canvas').count()).toBe(1);
    expect(await countPixels(page, isGreen)).toBe(0);
  });

  test('the first program runs from a build', async () => {
    await app.build();
    await visit(browser, (await app.serve('preview')).url, runsToItsEnd);
  });

  test("Vite's build draws under a strict policy, which only KTX2 needs widened", async () => {
    await app.build('--config', 'measured.config.ts');
    await drawsUnderStrictPolicy(app);
  });

  test("webpack's build gives no warning, and draws under the same policies", async () => {
    expect(await buildWithWebpack(app.folder)).toEqual([]);
    await drawsUnderStrictPolicy(app);
  });
});

test('with the oldest peers that it allows, the programs pass a strict check and draw', { timeout: SLOW }, async () => {
  const ranges = Object.entries(readManifest().peerDependencies);
  const oldest = Object.fromEntries(ranges.map(([name, range]) => [name, range.match(/\d+\.\d+\.\d+/)[0]]));
  const app = await installApp(join(folder, 'oldest'), tarball, oldest);
  // Vite 7.0's own typings fail this one check.
  expect(await app.typeCheck('--exactOptionalPropertyTypes', 'false')).toBe('');
  await drawsOnColdDevServer(app);
  await app.build();
  await visit(browser, (await app.serve('preview')).url, runsToItsEnd);
});

test('installed from a git URL, the programs pass a strict check and draw', { timeout: SLOW }, async () => {
  const app = await installApp(join(folder, 'from-git'), await commitCopy(join(folder, 'repository')));
  expect(await app.typeCheck()).toBe('');
  await visit(browser, `${(await app.serve('dev')).url}show.html?sparks`, showsSparks);
});
