import { expect, onTestFinished, test, vi } from 'vitest';
import { createContainer, isBlue, isGreen, isRed, mountForTest, takePicture } from '../support/browser.js';
import { until } from './puppet.js';
import { game } from './unisolated.page.js';

const OPTIONS = {
  paused: true,
  antialias: false,
  shaderCache: false,
  hangTimeout: Infinity,
  lights: { directional: 0, point: 0, spot: 0 },
};

/** A frame that is denied isolation, as are its workers, with the library loaded in it. */
async function openUnisolatedFrame() {
  const frame = Object.assign(document.createElement('iframe'), {
    allow: "cross-origin-isolated 'none'",
    srcdoc: '<body style="margin: 0; height: 128px; overflow: hidden">',
  });
  frame.style.cssText = 'display: block; width: 128px; height: 128px; border: 0';
  createContainer().append(frame);
  await new Promise((resolve) => frame.addEventListener('load', resolve));
  const inner = frame.contentWindow;
  // The test server wraps each import() in a call to this.
  inner.__vitest_browser_runner__ = { wrapDynamicImport: (load) => load() };
  const warn = vi.spyOn(inner.console, 'warn').mockImplementation(() => {});
  const page = await new inner.Function('url', 'return im' + 'port(url)')(
    `${new URL('./unisolated.page.ts', import.meta.url)}`,
  );
  const mount = async (options) => {
    const app = await page.mount(inner.document.body, { game: page.game, ...OPTIONS, ...options });
    onTestFinished(() => app.dispose());
    return app;
  };
  return { frame, inner, warn, mount };
}

async function show(app) {
  await app.game.create();
  await app.step(10);
  await app.game.change();
  await app.step(10);
}

test('draws every feature without isolation exactly as with it, and says so once', async () => {
  const { frame, inner, warn, mount } = await openUnisolatedFrame();
  expect([inner.crossOriginIsolated, 'SharedArrayBuffer' in inner]).toEqual([false, false]);
  const [app, usual] = await Promise.all([mount(), mountForTest({ game, ...OPTIONS })]);
  const errors = [];
  app.onError((error) => errors.push(error));
  await Promise.all([show(app), show(usual.app)]);
  expect(await app.stats()).toMatchObject({ transport: 'copy', tick: 20, shownTick: 20 });
  expect((await usual.app.stats()).transport).toBe(crossOriginIsolated ? 'shared' : 'copy');

  const expected = await usual.picture();
  for (const isColor of [isRed, isGreen, isBlue]) expect(expected.find(isColor).count).toBeGreaterThan(50);
  await until(async () => (await takePicture(frame)).differences(expected, 0)).toBe(0);
  const traceSteps = async () => (await Promise.all([app.trace(0.2), app.step(2)]))[0].traceEvents;
  await until(async () => (await traceSteps()).some(({ name }) => name === 'draw')).toBe(true);

  await expect(mount({ signal: inner.AbortSignal.abort() })).rejects.toThrow('DISPOSED');
  const headers = /Cross-Origin-Opener-Policy: same-origin.*Cross-Origin-Embedder-Policy: require-corp/;
  expect([warn.mock.calls, errors]).toEqual([[[expect.stringMatching(headers)]], []]);
  await expect(mount({ transport: 'shared' })).rejects.toMatchObject({
    code: 'NOT_ISOLATED',
    message: expect.stringMatching(headers),
  });
  await expect(mount({ transport: 'post' })).rejects.toThrow(/INVALID_ARGUMENT: transport/);
});
