import { afterAll, beforeAll, expect, test } from 'vitest';
import { entityServer } from '../../demo/entities/server.js';
import { ENGINES } from '../../scripts/engines/index.js';
import { buildDemo, countColors, hideAllButCanvases, SCENES } from '../hosting/built-demo.js';
import { openSite, PATIENCE, SLOW } from './site.js';

/** It has no app, and needs isolation for its own counters. The stress tool is run apart. */
const STRESS = 'stress/';
const extendServer = (httpServer) => entityServer().configurePreviewServer({ httpServer });
let demo;

beforeAll(async () => {
  demo = await buildDemo();
});
afterAll(() => demo?.remove());

/** Isolation alternates, so each scene runs both ways, and so does each engine. */
const RUNS = ENGINES.flatMap((engine, row) =>
  SCENES.map((scene, column) => [scene, engine, scene === STRESS || (row + column) % 2 === 0]),
);

test.each(RUNS)('the scene /%s runs in %s, isolated: %s', SLOW, async (scene, engine, isolated) => {
  const page = await openSite(engine, demo.dist, { path: `${scene}?paused&software`, isolated, extendServer });
  const shownProblem = () => page.evaluate(() => document.querySelector('#problem').textContent);
  await expect.poll(() => page.evaluate(() => document.querySelector('#loading').hidden), PATIENCE).toBe(true);
  expect(await shownProblem()).toBe('');
  await page.evaluate(hideAllButCanvases);
  const colorsAfterSteps = async () => {
    await page.evaluate(() => window.app?.step(30));
    return countColors(await page.picture(''));
  };
  await expect.poll(colorsAfterSteps, PATIENCE).toBeGreaterThan(10);
  expect([await shownProblem(), ...(await page.problems())]).toEqual(['']);
});
