import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ENGINES } from '../../scripts/engines/index.js';
import { SOURCE_ALIASES } from '../../scripts/source-aliases.js';
import { twinloop } from '../../src/vite/index.js';
import { openSite, SLOW } from './site.js';

const SEED = 2028;
const OTHERS = ENGINES.filter((engine) => engine !== 'chromium');
const outDir = mkdtempSync(join(tmpdir(), 'twinloop-gpu-'));

beforeAll(async () => {
  const config = { root: join(import.meta.dirname, 'gpu'), configFile: false, logLevel: 'error' };
  await build({ ...config, resolve: { alias: SOURCE_ALIASES }, plugins: [twinloop()], build: { outDir } });
});
afterAll(() => rmSync(outDir, { recursive: true }));

test.each(OTHERS)(`GPU particles agree with the CPU's in %s (seed ${SEED})`, SLOW, async (engine) => {
  const page = await openSite(engine, outDir);
  const { compared, differences } = await page.evaluate((seed) => compareRandomGraphs(seed, 10), SEED);
  expect(differences.slice(0, 5)).toEqual([]);
  expect(compared).toBeGreaterThan(3000);
  expect(await page.evaluate(() => compareExactSteps())).toEqual([]);

  const names = [
    'line, noise',
    'meshSurface',
    'sorted sprites',
    'meshes, faceVelocity',
    'trails and sprites',
    'fireworks',
  ];
  const { lit, different } = await page.evaluate((names) => comparePictures(names), names);
  expect(lit).toBeGreaterThan(1000);
  expect(different).toBeLessThan(lit * 0.02);
  expect(await page.problems()).toEqual([]);
});
