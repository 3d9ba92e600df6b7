import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { publint } from 'publint';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';
import { weigh } from '../../scripts/weigh.js';
import { linkApp, pack, readManifest, run } from './consumer.js';
import {
  countPixels,
  followsPixelRatio,
  isLit,
  PATIENCE,
  showsModel,
  showsSparks,
  showsWidgets,
  visit,
} from './visit.js';

const README_LIMIT = 100 * 1024;
/** A little above what the README's program with lines downloads today, to catch a part that slips in. */
const FIRST_PROGRAM_LIMIT = 110 * 1024;
/** Parts that the model's game uses, and the first program does not. */
const MODEL_PARTS = /parse-gltf|materials\/(material|texture)\.js|drawn-model|environment-proxy/;
const WIDGET_PARTS = /yoga-layout|linebreak|widget-tree|widgets\/painter/;
const GPU_PARTICLE_PARTS = /\/gpu\/(?!proxy-names)|gpu-(plan|kernel)|glsl-encoder|range-pass/;

let folder;
let tarball;
let app;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'twinloop-package-'));
  tarball = await pack(join(folder, 'repository'));
  app = await linkApp(join(folder, 'app'), tarball);
});

afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

test('publint has nothing to say of the tarball', async () => {
  const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
  expect(messages).toEqual([]);
});

test("the programs and the library's typings pass a strict check, with internal members hidden", async () => {
  expect(await app.typeCheck()).toBe('');
});

test("the app has the README's game", () => {
  expect(readFileSync('README.md', 'utf8')).toContain(readFileSync(join(app.folder, 'readme.ts'), 'utf8'));
});

test('a server can import every entry, which adds no global and leaves nothing running', async () => {
  const paths = Object.keys(readManifest().exports).filter((path) => !path.endsWith('.json'));
  const script = `await import('three');
    const before = Reflect.ownKeys(globalThis);
    for (const path of ${JSON.stringify(paths)}) await import('twinloop' + path.slice(1));
    console.log(JSON.stringify(Reflect.ownKeys(globalThis).filter((key) => !before.includes(key)).map(String)));`;
  expect(JSON.parse(await run(app.folder, process.execPath, '--input-type=module', '--eval', script))).toEqual([]);
});

test('built games draw under a strict policy, and download only what they use', async () => {
  await app.build('--config', 'measured.config.ts');
  const url = await app.host();
  const browser = await chromium.launch(launchOptions());
  onTestFinished(() => browser.close());
  const sparks = await visit(browser, `${url}show.html?sparks`, showsSparks);
  const model = await visit(browser, `${url}show.html?model#character.glb`, async (page) => {
    await showsModel(page);
    await followsPixelRatio(page);
  });
  const panel = await visit(browser, `${url}show.html?panel`, showsWidgets);
  const weighAll = (urls) => urls.map((script) => weigh(join(app.folder, 'dist', new URL(script).pathname)));
  const modelPartsIn = (files) =>
    files.flatMap(({ sources }) => [...sources.keys()]).filter((source) => MODEL_PARTS.test(source));
  const files = weighAll(sparks);
  expect(modelPartsIn(weighAll(model.filter((script) => script.endsWith('.js'))))).toHaveLength(5);
  expect(modelPartsIn(files)).toEqual([]);
  expect(files.flatMap(({ sources }) => [...sources.keys()]).join()).not.toMatch(GPU_PARTICLE_PARTS);
  const widgetPartsIn = (urls) =>
    weighAll(urls.filter((script) => script.endsWith('.js'))).flatMap(({ sources }) =>
      [...sources.keys()].flatMap((source) => WIDGET_PARTS.exec(source) ?? []),
    );
  expect(new Set(widgetPartsIn(panel)).size).toBe(4);
  expect(widgetPartsIn([...sparks, ...model])).toEqual([]);

  const readme = await visit(browser, `${url}show.html?readme`, async (page) => {
    await page.waitForFunction(() => window.app);
    await page.evaluate(() => app.step(30));
    await expect.poll(() => countPixels(page, isLit), PATIENCE).toBeGreaterThan(50);
  });
  const sizeOf = (urls) => weighAll(urls).reduce((sum, { gzipped }) => sum + gzipped, 0);
  expect(sizeOf(readme)).toBeLessThan(README_LIMIT);
  expect(sizeOf(sparks)).toBeLessThan(FIRST_PROGRAM_LIMIT);
}, 120_000);
