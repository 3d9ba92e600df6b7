import { expect, onTestFinished, vi } from 'vitest';
import { mountForTest } from '../support/browser.js';

export const game = () => new Worker(new URL('./workers/puppet.game.ts', import.meta.url), { type: 'module' });
export const render = () => new Worker(new URL('./workers/puppet.render.ts', import.meta.url), { type: 'module' });

export const until = (read) => expect.poll(read, { interval: 10, timeout: 30_000 });

/** Mounts the game that does as it is told. A worker that is told to stall sleeps on `gate` until `open` is called. */
export async function mountPuppet(options = {}) {
  const gate = URL.createObjectURL(new Blob());
  const open = () => URL.revokeObjectURL(gate);
  let stalled = false;
  onTestFinished(open);
  const gatedRender = () => {
    const worker = render();
    worker.addEventListener('message', () => worker.postMessage({ gate }), { once: true });
    worker.addEventListener('message', ({ data }) => {
      stalled ||= data === 'stalled';
    });
    return worker;
  };
  const mounted = await mountForTest({ game, render: gatedRender, ...options });
  const stat = async (name) => (await mounted.app.stats())[name];
  const count = async (name) => (await stat(name)) + (name === 'frame' ? await stat('idleFrames') : 0);
  /** Waits until a counter has gone up by `amount`. Frames count whether or not they had anything to draw. */
  const advance = async (name, amount) => {
    const goal = (await count(name)) + amount;
    await until(() => count(name)).toBeGreaterThanOrEqual(goal);
  };
  const untilStalled = () => until(() => stalled).toBe(true);
  return { ...mounted, gate, open, untilStalled, stat, advance };
}

/** Makes the page believe that its tab is hidden or shown, which a headless browser never is by itself. */
export function setHidden(hidden) {
  const state = vi.spyOn(document, 'visibilityState', 'get').mockReturnValue(hidden ? 'hidden' : 'visible');
  onTestFinished(() => state.mockRestore());
  document.dispatchEvent(new Event('visibilitychange'));
}

/** The names of the locks that living workers hold, one each. */
export async function livingWorkers() {
  return (await navigator.locks.query()).held.map(({ name }) => name).filter((name) => name.startsWith('twinloop-'));
}

/** Checks that no worker but `earlier` is left. */
export function expectNoNewWorkers(earlier) {
  return until(async () => (await livingWorkers()).filter((name) => !earlier.includes(name))).toEqual([]);
}
