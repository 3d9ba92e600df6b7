import { expect, onTestFinished, test, vi } from 'vitest';
import { isBlue, isGreen, isRed, mountForTest } from '../support/browser.js';
import { until } from './puppet.js';

async function mountFeatures(options) {
  let worker;
  const mounted = await mountForTest({
    game: () => new Worker(new URL('./workers/features.game.ts', import.meta.url), { type: 'module' }),
    render() {
      worker = new Worker(new URL('./workers/counting.render.ts', import.meta.url), { type: 'module' });
      return worker;
    },
    hangTimeout: Infinity,
    // Lit shaders take a software rasteriser seconds for each slot.
    lights: { directional: 0, point: 1, spot: 0 },
    ...options,
  });
  const countGpuObjects = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      worker.postMessage('count', [port2]);
    });
  return { ...mounted, countGpuObjects, loseContext: () => worker.postMessage('loseContext') };
}

test('brings every feature back as it was after a lost context', async () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const { app, picture, loseContext } = await mountFeatures();
  await app.game.create();
  await app.step(30);
  const before = await picture();
  for (const isColor of [isRed, isGreen, isBlue]) expect(before.find(isColor).count).toBeGreaterThan(50);
  loseContext();
  await until(async () => (await app.stats()).rendererRestarts).toBe(1);
  await app.fence();
  await until(async () => (await picture()).differences(before, 0)).toBe(0);
});

test('gives back the heap and the GPU objects of 10,000 things, each created, drawn and destroyed', async () => {
  const { app, countGpuObjects } = await mountFeatures({ width: 16, height: 16 });
  const measure = async () => {
    const { heapUsedBytes, components, proxies, geometries, textures, programs } = await app.stats();
    return { heapUsedBytes, components, proxies, geometries, textures, programs, ...(await countGpuObjects()) };
  };
  const churn = async (rounds) => {
    for (let round = 0; round < rounds; round++) {
      await app.game.create(100);
      await app.step();
    }
    const busy = await measure();
    await app.game.destroy();
    for (let slot = 0; slot < 4; slot++) await app.step();
    return [busy, await measure()];
  };
  // Shader programs and the services of a world stay once they have been used.
  const [busy, start] = await churn(2);
  expect(busy.Buffer).toBeGreaterThan(start.Buffer);
  expect(busy.heapUsedBytes).toBeGreaterThan(start.heapUsedBytes);
  const [, end] = await churn(100);
  expect(end).toEqual(start);
}, 180_000);
