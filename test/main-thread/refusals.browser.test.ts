import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createHost } from '../attach/host.js';
import { createBoxProxy } from '../fixtures/box-proxy.js';
import { isRed, mountForTest } from '../support/browser.js';
import { mountPuppet } from './puppet.js';
import { REFUSALS } from './workers/refusals.js';

/** Gives the page's `owner` another value for `name`, for one test. */
function replace(owner, name, value) {
  const original = Object.getOwnPropertyDescriptor(owner, name);
  Object.defineProperty(owner, name, { value, configurable: true });
  onTestFinished(() => void (original ? Object.defineProperty(owner, name, original) : delete owner[name]));
}

test.each([
  ['WebAssembly with SIMD', globalThis, 'WebAssembly', undefined],
  ['WebAssembly with SIMD', WebAssembly, 'validate', () => false],
  ['Array.prototype.toSpliced', Array.prototype, 'toSpliced', undefined],
])('refuses a browser with no %s by that name, and starts no worker', async (feature, ...replacement) => {
  const game = vi.fn();
  replace(...replacement);
  for (const start of [mountForTest, createHost().attach]) {
    await expect(start({ game })).rejects.toThrow(`UNSUPPORTED_BROWSER: this browser lacks ${feature},`);
  }
  expect(game).not.toHaveBeenCalled();
});

test("draws by the page's measure of the display in WebKit, and not by the worker's animation frames", async () => {
  replace(navigator, 'userAgent', 'AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.0 Safari/605.1.15');
  const { app, advance } = await mountPuppet();
  await app.game.order('stopFrames');
  await app.fence();
  await advance('frame', 10);
});

describe.each(Object.keys(REFUSALS))('in a browser that %s', (name) => {
  const game = () => new Worker(new URL('./workers/refused.game.ts', import.meta.url), { type: 'module', name });
  const render = () => new Worker(new URL('./workers/refused.render.ts', import.meta.url), { type: 'module', name });
  const refuse = () => {
    REFUSALS[name](replace);
    replace(console, 'warn', vi.fn());
  };

  test('mount draws, and tells of a game worker that closes itself', async () => {
    refuse();
    const { app, errors, picture } = await mountForTest({ game, render });
    await app.step(2);
    expect((await picture()).find(isRed).count).toBeGreaterThan(800);
    const waiting = app.game.never();
    app.game.close().catch(() => {});
    await expect(waiting).rejects.toThrow('WORKER_DIED');
    await expect.poll(() => errors.pop()?.code).toBe('WORKER_DIED');
  });

  test('attach draws', async () => {
    refuse();
    const host = createHost();
    await host.attach({ game, proxies: { box: createBoxProxy, agent: () => ({ dispose() {} }) } });
    expect((await host.picture()).find(isRed).count).toBeGreaterThan(200);
  });
});
