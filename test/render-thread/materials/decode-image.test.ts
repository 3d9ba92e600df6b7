import { expect, onTestFinished, test, vi } from 'vitest';
import { decodeImage } from '../../../src/render-thread/materials/decode-image.js';

test('refuses a small file that claims a huge size, without decoding it', async () => {
  const bytes = new TextEncoder().encode('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 30000 +X 30000\n');
  await expect(decodeImage(bytes, false, undefined)).rejects.toMatch('it has 900000000 pixels');
});

test('waits for an image while others are finished, and gives up once none is', async () => {
  vi.useFakeTimers();
  const finishers = [];
  vi.stubGlobal('createImageBitmap', () => new Promise((resolve) => finishers.push(resolve)));
  onTestFinished(() => void vi.useRealTimers().unstubAllGlobals());
  const outcomes = [];
  for (const index of [0, 1, 2]) {
    decodeImage(new Uint8Array(8), false, undefined).then(
      () => outcomes.push(index),
      (reason) => outcomes.push(reason),
    );
  }
  for (const finish of finishers.slice(0, 2)) {
    await vi.advanceTimersByTimeAsync(50_000);
    finish({ width: 1, height: 1 });
  }
  await vi.advanceTimersByTimeAsync(120_000);
  expect(outcomes).toEqual([0, 1, 'its decoder did not answer in 60 s']);
  expect(vi.getTimerCount()).toBe(0);
});
