import { expect, onTestFinished, test } from 'vitest';
import { userEvent } from 'vitest/browser';
import { isBlue, isRed, mountForTest, sleep } from '../../support/browser.js';
import { userOf } from '../widgets/user.js';

const game = () => new Worker(new URL('./pause.game.ts', import.meta.url), { type: 'module' });
const CORNER = { x: 4, y: 4 };

async function setUp(data) {
  const { app, picture } = await mountForTest({ game, data, paused: false });
  app.on('pause', (paused) => (paused ? app.pause() : app.resume()));
  const reach = (state) => expect.poll(() => app.game.state(), { interval: 10 }).toMatchObject(state);
  const runOn = async () => {
    const { tick } = await app.game.state();
    await expect.poll(async () => (await app.game.state()).tick, { interval: 10 }).toBeGreaterThan(tick + 3);
  };
  return { app, picture, reach, runOn, user: userOf(app.element) };
}

test.for([true, false])('frees the mouse for a menu, and replays no input (own pause: %s)', async (own) => {
  const { app, reach, runOn, user } = await setUp({ own });
  await app.game.lock();
  await user.click(CORNER);
  await reach({ locked: true });
  await runOn();
  expect(await app.game.takeLog()).toEqual(['fire']);

  await userEvent.keyboard('p');
  await reach({ paused: true, locked: false });
  await app.fence();
  await user.click(CORNER);
  if (!own) await userEvent.keyboard('p');
  await user.click(await app.game.locateResume());
  await reach({ paused: false });
  await runOn();
  expect(await app.game.takeLog()).toEqual(['paused', 'resumed']);

  // The click has left the user active, so the browser grants this, but only after the game has given it up.
  let changes = 0;
  const count = () => changes++;
  document.addEventListener('pointerlockchange', count);
  onTestFinished(() => document.removeEventListener('pointerlockchange', count));
  await app.game.lockAndUnlock();
  await expect.poll(() => [changes, document.pointerLockElement], { interval: 10 }).toEqual([2, null]);
  await reach({ locked: false });
});

test('starts paused, draws only what changes, and is resumed by its own key or by the page', async () => {
  const { app, picture, reach, runOn, user } = await setUp({ own: true, title: true });
  const before = await picture();
  expect([before.find(isBlue).count > 100, before.find(isRed).count]).toEqual([true, 0]);
  const { frame } = await app.stats();
  await user.click(CORNER);
  await userEvent.keyboard('a');
  await sleep(100);
  expect(await app.stats()).toMatchObject({ frame, tick: 0 });

  await userEvent.keyboard('h');
  await app.fence();
  const after = await picture();
  expect(after.find(isRed).count).toBeGreaterThan(100);
  expect(after.find(isBlue).top).toBeLessThan(before.find(isBlue).top);

  await userEvent.keyboard('p');
  await runOn();
  expect(await app.game.takeLog()).toEqual(['paused', 'resumed']);

  // A handler of the page's that comes before the library's.
  await app.pause();
  document.addEventListener('keydown', () => app.resume(), { once: true });
  await userEvent.keyboard('p');
  await reach({ paused: false });
  await runOn();
  expect(await app.game.takeLog()).toEqual(['paused', 'resumed']);
});
