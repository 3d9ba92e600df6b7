import { expect, onTestFinished, test, vi } from 'vitest';
import { mountForTest } from '../../../support/browser.js';

test.each(['auto', 'copy'])('catches up within bounds after a stall and in a new renderer: %s', async (transport) => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  let worker;
  const { app, picture } = await mountForTest({
    game: () => new Worker(new URL('./effects.game.ts', import.meta.url), { type: 'module' }),
    render() {
      worker = new Worker(new URL('./stalling.render.ts', import.meta.url), { type: 'module' });
      return worker;
    },
    transport,
    hangTimeout: Infinity,
  });
  const ask = (question) =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => resolve(data);
      worker.postMessage(question, [port2]);
    });
  const play = async (simulation, beforeTheRest) => {
    await app.game.reset();
    await app.game.add(simulation, [{ name: 'point, drag' }]);
    await app.step(5);
    await beforeTheRest?.();
    await app.step(2000);
    return picture();
  };
  await app.game.look([0, 0, 3], [0, 0, 0]);
  const expected = await play('cpu');
  expect(expected.find().count).toBeGreaterThan(200);
  expect((await play('gpu', () => ask('stall'))).differences(expected, 24)).toBeLessThan(5);
  // Two for each tick would be 4,000. The longest life is 54 ticks.
  expect(await ask('count')).toBeLessThan(1000);

  worker.postMessage('crash');
  await expect.poll(async () => (await app.stats()).rendererRestarts).toBe(1);
  await app.fence();
  await expect.poll(async () => (await picture()).differences(expected, 24)).toBeLessThan(5);
  expect(await ask('count')).toBeLessThan(130);
});
