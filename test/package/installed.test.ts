import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright';
import { publint } from 'publint';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchOptions } from '../../scripts/chromium.js';
import { copyRepository, createApp, pack } from './consumer.js';
import { runsToItsEnd, sharesThree, showsCrowd, showsSparks, visit } from './visit.js';

/** Installing takes as long as the registry does. */
const SLOW = 300_000;
/** A little above today's download, to catch a heavy part that slips in. The aim, 60 KB, is not met yet. */
const DOWNLOAD_LIMIT = 120 * 1024;
/** A key of every glTF file, which no minifier can rename. */
const LOADER_MARK = 'bufferViews';

let folder;
let gitUrl;
let browser;

beforeAll(async () => {
  folder = mkdtempSync(join(tmpdir(), 'twinloop-package-'));
  gitUrl = await copyRepository(join(folder, 'repository'));
  browser = await chromium.launch(launchOptions());
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

const download = (urls) => Promise.all(urls.map(async (url) => (await fetch(url)).text()));

describe('installed from the npm pack tarball', { timeout: SLOW }, () => {
  let tarball;
  let app;

  beforeAll(async () => {
    tarball = await pack(join(folder, 'repository'));
    app = await createApp(join(folder, 'from-tarball'), tarball);
  }, SLOW);

  test('publint has nothing to say', async () => {
    const { messages } = await publint({ pack: { tarball: new Uint8Array(readFileSync(tarball)).buffer } });
    expect(messages).toEqual([]);
  });

  test("the programs and the library's typings pass a strict check, with internal members hidden", async () => {
    expect(await app.typeCheck()).toBe('');
  });

  test('the programs run on a cold dev server, which finds no dependency late', async () => {
    const server = await app.serve('dev');
    await visit(browser, server.url, runsToItsEnd);
    await visit(browser, `${server.url}show.html?sparks`, showsSparks);
    await visit(browser, `${server.url}show.html?crowd`, showsCrowd);
    await visit(browser, `${server.url}show.html?three`, sharesThree);
    expect(server.log).not.toMatch(/new dependencies|reloading|error/i);
  });

  test('the first program runs from a build', async () => {
    await app.build();
    await visit(browser, (await app.serve('preview')).url, runsToItsEnd);
  });

  test('built games draw, and only the one with a model downloads the loader', async () => {
    await app.build('--config', 'measured.config.ts');
    const { url } = await app.serve('preview');
    const sparks = await visit(browser, `${url}show.html?sparks`, showsSparks);
    const crowd = await visit(browser, `${url}show.html?crowd`, showsCrowd);
    expect((await download(crowd)).some((code) => code.includes(LOADER_MARK))).toBe(true);
    expect((await download(sparks)).some((code) => code.includes(LOADER_MARK))).toBe(false);

    const beyondThree = await download(sparks.filter((script) => !script.includes('/three-')));
    const bytes = beyondThree.reduce((sum, code) => sum + gzipSync(code).length, 0);
    console.info(`The first program downloads ${(bytes / 1024).toFixed(1)} KB gzipped beyond three.`);
    expect(bytes).toBeLessThan(DOWNLOAD_LIMIT);
  });
});

test('installed from a git URL, the programs pass a strict check and the first one draws', {
  timeout: SLOW,
}, async () => {
  const app = await createApp(join(folder, 'from-git'), gitUrl);
  expect(await app.typeCheck()).toBe('');
  await visit(browser, `${(await app.serve('dev')).url}show.html?sparks`, showsSparks);
});
