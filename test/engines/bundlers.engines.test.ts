// The README's program and the others of the packed library, as each bundler builds them.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ENGINES } from '../../scripts/engines/index.js';
import { linkApp, pack } from '../package/consumer.js';
import { isGreen, isLit, isRed, isSpark } from '../package/visit.js';
import { buildWithWebpack } from '../package/webpack.js';
import { countPixels, openSite, PATIENCE, SLOW } from './site.js';

const VITE_7 = resolve(import.meta.dirname, '../../scripts/engines/vite-7/node_modules/vite');
const VIEW_PIXELS = 128;
const folder = mkdtempSync(join(tmpdir(), 'twinloop-bundlers-'));
let tarball;

beforeAll(async () => {
  tarball = await pack(join(folder, 'packed'));
});
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

const buildWithVite = (app) => app.build('--config', 'measured.config.ts');
const BUILDS = {
  'Vite 8': buildWithVite,
  async 'Vite 7'(app) {
    rmSync(join(app.folder, 'node_modules/vite'));
    symlinkSync(VITE_7, join(app.folder, 'node_modules/vite'), 'junction');
    expect(await buildWithVite(app)).toContain('vite v7');
  },
  webpack: async (app) => expect(await buildWithWebpack(app.folder)).toEqual([]),
};

async function buildApp(name, build) {
  const app = await linkApp(join(folder, name.replace(/\W/g, '-')), tarball);
  await build(app);
  return join(app.folder, 'dist');
}

/** Each game of the show page, and the fewest pixels of each kind that it draws. */
const SHOWS = {
  readme: [[isLit, 50]],
  // It has a parser worker.
  'model#character.glb': [[isLit, 100]],
  // Its render worker starts another.
  levels: [[isGreen, 100]],
  panel: [
    [isRed, 2000],
    [isGreen, 2000],
  ],
  'own-renderer': [
    [isSpark, 50],
    [isGreen, 10],
  ],
};

async function expectShow(engine, dist, show, isolated) {
  const page = await openSite(engine, dist, { path: `show.html?${show}`, isolated });
  await expect.poll(() => page.evaluate(() => Boolean(window.app) || problems.length > 0), PATIENCE).toBe(true);
  expect(await page.problems()).toEqual([]);
  await page.evaluate(() => app.step(30));
  for (const [isKind, fewest] of SHOWS[show]) {
    const count = async () => countPixels(await page.picture(''), isKind, VIEW_PIXELS);
    await expect.poll(count, PATIENCE).toBeGreaterThan(fewest);
  }
  expect(await page.problems()).toEqual([]);
}

describe.each(Object.keys(BUILDS))('built by %s', SLOW, (bundler) => {
  let dist;
  beforeAll(async () => {
    dist = await buildApp(bundler, BUILDS[bundler]);
  }, SLOW.timeout);

  test.each(ENGINES.flatMap((engine) => [true, false].map((isolated) => [engine, isolated])))(
    "the README's program draws in %s, isolated: %s",
    (engine, isolated) => expectShow(engine, dist, 'readme', isolated),
  );

  // Without isolation each worker loads one more chunk, for the transport.
  test.each(Object.keys(SHOWS).slice(1))('%s draws in WebKit', (show) => expectShow('webkit', dist, show, false));
});

describe('built by Vite with no plugin', SLOW, () => {
  const buildWith = (name, config) =>
    buildApp(name, (app) => {
      writeFileSync(join(app.folder, 'vite.config.ts'), `export default ${JSON.stringify(config)};`);
      return buildWithVite(app);
    });

  test("the README's program draws in WebKit", async () => {
    await expectShow('webkit', await buildWith('defaults', {}), 'readme', false);
  });

  test('a worker that WebKit runs twice ends in an error that says so', async () => {
    const dist = await buildWith('modules', { worker: { format: 'es' } });
    const page = await openSite('webkit', dist, { path: 'show.html?readme', isolated: false });
    const problems = async () => (await page.problems()).join();
    await expect.poll(problems, PATIENCE).toMatch(/WORKER_LOAD_FAILED.*ran twice.*twinloop\/vite/);
  });
});
