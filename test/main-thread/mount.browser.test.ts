import { mount } from 'twinloop';
import { expect, test } from 'vitest';
import { createContainer, sleep } from '../support/browser.js';
import { expectNoNewWorkers, game, livingWorkers, mountPuppet, render } from './puppet.js';

const script = (source) => () =>
  new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), { type: 'module' });
const noWebGL = () => new Worker(new URL('./workers/no-webgl.render.ts', import.meta.url), { type: 'module' });
const gameWith = (data) => ({
  game: () => new Worker(new URL('./workers/bad-input.game.ts', import.meta.url), { type: 'module' }),
  data,
});
const unmakeable = () => {
  throw new Error('not allowed');
};

async function expectRefusal(options, pattern) {
  const container = createContainer();
  const earlier = await livingWorkers();
  const error = await mount(container, { game, render, shaderCache: false, ...options }).then(
    (app) => app.dispose(),
    (thrown) => thrown,
  );
  expect(error?.message).toMatch(pattern);
  expect(error.message.startsWith(error.code)).toBe(true);
  expect(container.children).toHaveLength(0);
  await expectNoNewWorkers(earlier);
  return error;
}

test.each([
  ['a missing game script', { game: () => new Worker('/missing.js') }, /WORKER_LOAD_FAILED: the game worker's script/],
  ['a syntax error', { game: script('let let') }, /WORKER_LOAD_FAILED: the game worker's script/],
  ['a render script that throws', { render: script('throw Error("oops")') }, /WORKER_LOAD_FAILED: the render.*oops/],
  ['a factory that throws', { render: unmakeable }, /WORKER_LOAD_FAILED: the render.*not allowed/],
  ['a factory that makes no worker', { game: () => 'game.js' }, /INVALID_ARGUMENT: the game option/],
  ['swapped scripts', { game: render }, /WORKER_LOAD_FAILED.*must call defineGame/],
  ['a script that defines no game', { game: script(''), startTimeout: 0.5 }, /START_TIMEOUT.*defineGame/],
  ['a set-up that never ends', { data: { setUp: 'hang' }, startTimeout: 1 }, /START_TIMEOUT.*startTimeout/],
  ['a set-up that spins', { data: { setUp: 'spin' }, startTimeout: 1 }, /START_TIMEOUT.*startTimeout/],
  ['a game that spins once it is drawn', { data: { setUp: 'spinOnceDrawn' }, startTimeout: 3 }, /START_TIMEOUT/],
  ['data that cannot be posted', { data: { onDone() {} } }, /INVALID_ARGUMENT.*cannot be sent/],
  ['no WebGL2', { render: noWebGL }, /NO_WEBGL2/],
  ['a proxy that is not registered', { render: undefined }, /UNKNOWN_PROXY.*"box"/],
  ['a negative setting', { tickRate: -60 }, /INVALID_ARGUMENT: tickRate.*-60/],
  ['a NaN setting', { heapLimit: NaN }, /INVALID_ARGUMENT: heapLimit.*NaN/],
  ['a missing model', gameWith({ model: '/missing.glb' }), /ASSET_FETCH_FAILED.*missing\.glb/],
  ['a NaN rate in the set-up', gameWith({ perSecond: NaN }), /INVALID_ARGUMENT.*NaN/],
  ['a capacity larger than the heap', gameWith({ capacity: 16e6 }), /HEAP_FULL.*heapLimit/],
  ['a misspelt option', { tickrate: 30 }, /INVALID_ARGUMENT.*"tickrate".*tickRate/],
  ['a signal that is none', { signal: {} }, /INVALID_ARGUMENT: signal/],
  ['an aborted signal', { signal: AbortSignal.abort() }, /DISPOSED/],
])('rejects %s with a code, and leaves nothing behind', (_name, options, pattern) => expectRefusal(options, pattern));

test("rejects with the stack of a throw in the game's set-up", async () => {
  const { stack } = await expectRefusal({ data: { setUp: 'throw' } }, /SETUP_FAILED.*RangeError: no such level/);
  expect(stack).toContain('puppet.game.ts');
});

test('refuses a container that is missing, or is a canvas', async () => {
  for (const container of [null, document.createElement('canvas')]) {
    await expect(mount(container, { game })).rejects.toThrow(/INVALID_ARGUMENT: the container/);
  }
});

test('rejects pending and later calls once it is disposed, which may happen twice', async () => {
  const { app, container } = await mountPuppet();
  const pending = [app.game.never(), app.step(1e9), app.trace(600)].map((call) => call.catch(({ code }) => code));
  await sleep(20);
  await Promise.all([app.dispose(), app.dispose()]);
  const later = [app.stats(), app.fence(), app.game.paint('red')].map((call) => call.catch(({ code }) => code));
  expect(await Promise.all([...pending, ...later])).toEqual(Array(6).fill('DISPOSED'));
  expect(container.children).toHaveLength(0);
});
