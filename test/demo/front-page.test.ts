import { WebIO } from '@gltf-transform/core';
import { expect, test } from 'vitest';
import { createCharacter } from '../../demo/character/index.js';
import { openDemo, PATIENCE } from './support.js';

/** The demo's character, a hundred times the size and glowing green. */
async function createGiant() {
  const io = new WebIO();
  const document = await io.readBinary(await createCharacter());
  const root = document.getRoot();
  root.listMaterials()[0].setBaseColorFactor([0, 0, 0, 1]).setEmissiveFactor([0, 1, 0]);
  const [scene] = root.listScenes();
  scene.addChild(document.createNode().setScale([100, 100, 100]).addChild(scene.listChildren()[0]));
  return Buffer.from(await io.writeBinary(document));
}

/** The share of the page that each kind of thing covers, in percent. */
async function measure(page) {
  const png = (await page.screenshot(PATIENCE)).toString('base64');
  return page.evaluate(async (base64) => {
    const bitmap = await createImageBitmap(await (await fetch(`data:image/png;base64,${base64}`)).blob());
    const pen = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
    pen.drawImage(bitmap, 0, 0);
    const { data } = pen.getImageData(0, 0, bitmap.width, bitmap.height);
    const shares = { sparks: 0, chart: 0, green: 0 };
    for (let index = 0; index < data.length; index += 4) {
      const [r, g, b] = data.subarray(index, index + 3);
      const share = 400 / data.length;
      const isHigh = index < data.length * 0.4;
      if (isHigh && r > 220 && g > 100 && b < 150) shares.sparks += share;
      if (isHigh && r < 110 && g > 170 && b > 220) shares.chart += share;
      if (r < 110 && g > 180 && b < 110) shares.green += share;
    }
    return shares;
  }, png);
}

test('serves an isolated page that draws the plaza, takes ?model=, and keeps it when a bad file is chosen', async () => {
  const { page, url } = await openDemo({ width: 480, height: 320 });
  const giant = await createGiant();
  await page.route(
    ({ pathname }) => pathname === '/giant.glb',
    (route) => route.fulfill({ body: giant }),
  );
  await page.goto(`${url}?model=./giant.glb`, PATIENCE);
  await page.addStyleTag({ content: 'nav, .card, #problem { opacity: 0 }' });
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);

  const showsEverything = async () => {
    const { sparks, chart, green } = await measure(page);
    // Giants that were not scaled to fit would fill the view, or leave only the gaps between their feet.
    return { sparks: sparks > 0.1, chart: chart > 0.005, crowd: green > 3 && green < 50 };
  };
  const everything = { sparks: true, chart: true, crowd: true };
  await expect.poll(showsEverything, PATIENCE).toEqual(everything);
  expect(await page.textContent('#problem')).toBe('');

  await page.setInputFiles('#files', {
    name: '<b>bad.glb',
    mimeType: 'model/gltf-binary',
    buffer: giant.subarray(0, 99),
  });
  await expect.poll(() => page.textContent('#problem'), PATIENCE).toMatch(/^ASSET_INVALID: .*<b>bad\.glb/);
  await expect.poll(showsEverything, PATIENCE).toEqual(everything);
}, 240_000);
