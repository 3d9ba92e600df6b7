import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { createCharacter } from '../../demo/character/index.js';
import { ENGINES } from '../../scripts/engines/index.js';
import { SOURCE_ALIASES } from '../../scripts/source-aliases.js';
import { twinloop } from '../../src/vite/index.js';
import { CELL_PIXELS, COLUMNS, FEATURES } from './gallery/layout.js';
import { openSite, PATIENCE, SLOW } from './site.js';

/** Pixels are averaged over squares of this size, since engines place edges and glyphs a little differently. */
const BLOCK = 4;
/** A square may differ from Chromium's by this share of what its feature adds to it. */
const TOLERANCE = 0.1;
/** Each engine has its own way to rasterise text. */
const TEXT_TOLERANCE = { label: 0.25, panel: 0.2 };
/** What a feature must add for its square to prove anything, in levels of 255 on average. */
const LEAST_EFFECT = 3;

const outDir = mkdtempSync(join(tmpdir(), 'twinloop-gallery-'));

beforeAll(async () => {
  const root = join(import.meta.dirname, 'gallery');
  const config = { root, configFile: false, logLevel: 'error', resolve: { alias: SOURCE_ALIASES } };
  await build({ ...config, plugins: [twinloop()], build: { outDir } });
  writeFileSync(join(outDir, 'character.glb'), await createCharacter());
  leaveOneFont();
});
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(outDir, { recursive: true });
});

/** Given a choice, each engine takes a different one for `sans-serif`. */
function leaveOneFont() {
  const font = execFileSync('fc-match', ['-f', '%{file}', 'sans-serif'], { encoding: 'utf8' });
  const only = `<rejectfont><glob>*</glob></rejectfont><acceptfont><glob>${font}</glob></acceptfont>`;
  const folders = `<dir>${dirname(font)}</dir><cachedir>${outDir}</cachedir>`;
  const config = join(outDir, 'fonts.conf');
  writeFileSync(config, `<fontconfig>${folders}<selectfont>${only}</selectfont></fontconfig>`);
  vi.stubEnv('FONTCONFIG_FILE', config);
}

async function openGallery(engine, settings, options = {}) {
  const page = await openSite(engine, outDir, options);
  await page.evaluate((settings) => start(settings), settings);
  const show = (on) =>
    page.evaluate(async (on) => {
      await app.game.show(on);
      await app.fence();
      await app.step(20);
      // A capture needs a frame of its own, and software GL shows a frame some time after it was submitted.
      const frames = () => app.stats().then(({ frame, idleFrames }) => frame + idleFrames);
      for (const goal = (await frames()) + 8; (await frames()) < goal; )
        await new Promise((resolve) => setTimeout(resolve, 50));
    }, on);
  return { ...page, show };
}

/** The mean difference of two pictures in a feature's square. */
function difference(first, second, feature) {
  const index = FEATURES.indexOf(feature);
  const [left, top] = [index % COLUMNS, Math.floor(index / COLUMNS)].map((cell) => cell * CELL_PIXELS);
  const sums = new Map();
  for (let y = top; y < top + CELL_PIXELS; y++) {
    for (let x = left; x < left + CELL_PIXELS; x++) {
      for (let channel = 0; channel < 3; channel++) {
        const [a, b] = [first, second].map(({ data, width }) => data[(y * width + x) * 4 + channel]);
        const block = [Math.floor(x / BLOCK), Math.floor(y / BLOCK), channel].join();
        sums.set(block, (sums.get(block) ?? 0) + a - b);
      }
    }
  }
  return [...sums.values()].reduce((total, sum) => total + Math.abs(sum), 0) / (CELL_PIXELS ** 2 * 3);
}

const OTHERS = ENGINES.filter((engine) => engine !== 'chromium');
const BOTH = [true, false];
/** The depth buffer differs in each, and `depthFade` copies it. Isolation is varied with the first of each way. */
const HOSTS = [
  [{ way: 'mount', antialias: true }, BOTH],
  [{ way: 'mount', antialias: false, hasOwnRenderWorker: true }, [true]],
  [{ way: 'attach', antialias: true }, BOTH],
  [{ way: 'attach', antialias: false }, [true]],
  [{ way: 'attach', antialias: true, stencil: true }, [true]],
  [{ way: 'attach', antialias: false, stencil: true }, [true]],
  [{ way: 'attach', antialias: true, hasComposer: true }, [true]],
];

describe.each(HOSTS)('with %j', SLOW, (settings, isolations) => {
  let reference;
  let effects;

  test('each feature changes the picture in Chromium', async () => {
    const gallery = await openGallery('chromium', settings);
    await gallery.show(false);
    const without = await gallery.picture('without');
    await gallery.show(true);
    reference = await gallery.picture();
    effects = Object.fromEntries(FEATURES.map((feature) => [feature, difference(reference, without, feature)]));
    expect(Object.entries(effects).filter(([, effect]) => effect < LEAST_EFFECT)).toEqual([]);
    expect(await gallery.problems()).toEqual([]);
  });

  const runs = isolations.flatMap((isolated) => (isolated ? OTHERS : ENGINES).map((engine) => [engine, isolated]));
  test.each(runs)('%s draws the same, isolated: %s', async (engine, isolated) => {
    const gallery = await openGallery(engine, settings, { isolated });
    await gallery.show(true);
    const picture = await gallery.picture();
    const errors = FEATURES.map((feature) => [feature, difference(picture, reference, feature) / effects[feature]]);
    expect(await gallery.problems()).toEqual([]);
    expect(errors.filter(([feature, error]) => error > (TEXT_TOLERANCE[feature] ?? TOLERANCE))).toEqual([]);
    expect(await gallery.evaluate(async () => (await app.stats()).transport)).toBe(isolated ? 'shared' : 'copy');
  });
});

test('WebKit copies on an isolated page that has no SharedArrayBuffer', SLOW, async () => {
  const gallery = await openGallery('webkit', { way: 'mount', antialias: false }, { sharedMemory: false });
  const seen = await gallery.evaluate(async () => [crossOriginIsolated, (await app.stats()).transport]);
  expect([...seen, ...(await gallery.problems())]).toEqual([true, 'copy']);
});

test.each(ENGINES)('%s shows each change of a world at rest', SLOW, async (engine) => {
  const gallery = await openGallery(engine, { way: 'mount', antialias: false });
  const cornerOfCell = async () => {
    const { data, width } = await gallery.picture();
    return data.toString('hex', (width + 1) * CELL_PIXELS * 4, (width + 1) * CELL_PIXELS * 4 + 3);
  };
  for (const color of ['ff0000', '00ff00', '0000ff']) {
    await gallery.evaluate((color) => app.game.setBackground(`#${color}`), color);
    await expect.poll(cornerOfCell, PATIENCE).toBe(color);
  }
});

test.each(ENGINES)('a GL error in a render worker of %s would be seen', SLOW, async (engine) => {
  const gallery = await openGallery(engine, { way: 'mount', antialias: false, hasOwnRenderWorker: true });
  await gallery.evaluate(() => app.render.raiseGlError());
  await expect.poll(gallery.problems, PATIENCE).toEqual([expect.stringContaining('GL error 0x500')]);
});
