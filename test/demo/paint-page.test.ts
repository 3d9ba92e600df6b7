import { readFile } from 'node:fs/promises';
import { createWorld, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createCharacter } from '../../demo/character/index.js';
import { openDemo, PATIENCE } from './support.js';

/** Counts the strongly coloured pixels in a part of the page. */
async function countColored(page, clip) {
  const png = (await page.screenshot({ clip })).toString('base64');
  return page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
    context.drawImage(bitmap, 0, 0);
    const { data } = context.getImageData(0, 0, bitmap.width, bitmap.height);
    const spread = (at) => Math.max(...data.subarray(at, at + 3)) - Math.min(...data.subarray(at, at + 3));
    return data.filter((_, at) => at % 4 === 0 && spread(at) > 80).length;
  }, png);
}

test('drops paint the knot, and a click paints the walking robot until it is undone', {
  timeout: 180_000,
}, async () => {
  const { page, url } = await openDemo({ width: 640, height: 480 });
  const colorsOf = async (file) => new StaticMesh(await createWorld().loadModel(file)).getVertexColors();
  const own = await colorsOf(await createCharacter());
  const countPainted = async () => {
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#export')]);
    return (await colorsOf(await readFile(await download.path()))).filter((value, at) => value !== own[at]).length;
  };
  await page.goto(`${url}paint/`);
  await expect
    .poll(() => countColored(page, { x: 330, y: 140, width: 150, height: 150 }), PATIENCE)
    .toBeGreaterThan(1000);
  expect(await countPainted()).toBe(0);

  await page.mouse.click(172, 225);
  await expect.poll(countPainted, PATIENCE).toBeGreaterThan(0);
  if (process.env.VITE_PICTURES) await page.screenshot({ path: `${process.env.VITE_PICTURES}/paint-page.png` });
  await page.click('#undo');
  await expect.poll(countPainted, PATIENCE).toBe(0);
  expect(await page.textContent('#problem')).toBe('');
});
