// The copying transport's threads share nothing, so a run is fixed by the order of events on each of them.
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { openEnds } from '../../fixtures/transport-ends.js';
import { COPY_FAULT_NAMES, plant } from '../../stress/planted-faults.js';
import { createHeap, createTicker, createViewer, LINK } from './handoff-script.js';

// Thousands of runs, each with two heaps: a real one reserves gigabytes of addresses.
beforeEach(() => {
  vi.stubGlobal('WebAssembly', {
    Memory: class {
      buffer = new ArrayBuffer(12 * 2 ** 10);
    },
  });
});
afterEach(() => vi.unstubAllGlobals());

/** In each thread's history, a letter is an event: a tick, a frame, or the arrival of the next message. */
function startRun(plan) {
  // What is freed may become an asset, which overwrites the renderer's heap on arrival.
  const heap = createHeap((pointer) => receiver.heap.u8.fill(255, pointer, pointer + 8));
  const { sender, receiver, toRenderer, toGame } = openEnds(heap, { transport: 'copy', ...LINK });
  toRenderer.held = toGame.held = true;
  const viewer = createViewer(plan, receiver);
  const actions = {
    t: createTicker(plan, heap, sender),
    g: () => toGame.deliver(1),
    f: viewer.frame,
    r: () => toRenderer.deliver(1),
  };
  let ticks = 0;
  return {
    possible: () => [
      ticks < plan.length && 't',
      toGame.queue[0] && 'g',
      receiver.packet && 'f',
      toRenderer.queue[0] && 'r',
    ],
    perform(event) {
      if (event === 't') ticks++;
      actions[event]();
      viewer.checkRest();
      if (toRenderer.queue.length + Number(!!receiver.packet) > 2) throw new Error('packets should be at most 2');
    },
    checkEnd: viewer.checkEnd,
  };
}

/** Reaches every pair of histories, and returns how many there are. A run ends when nothing more can happen. */
function exploreOrders(plan) {
  const seen = new Set();
  const starts = [''];
  for (let path = starts.pop(); path !== undefined; path = starts.pop()) {
    const run = startRun(plan);
    for (const event of path) run.perform(event);
    for (;;) {
      const possible = run.possible().filter(Boolean);
      if (possible.length === 0) run.checkEnd();
      const [next, ...others] = possible.filter((event) => {
        const key = `${(path + event).replace(/[fr]/g, '')} ${(path + event).replace(/[tg]/g, '')}`;
        return !seen.has(key) && seen.add(key);
      });
      if (!next) break;
      starts.push(...others.map((event) => path + event));
      run.perform(next);
      path += next;
    }
  }
  return seen.size;
}

const PLANS = [[['ra', 'ra', 'ra', 'r']], [['ra', 'gr', 'ra', '']], [['ra', 'r', 'gr', 'a']]];

test.each(PLANS)('shows whole ticks and loses nothing in any order of the messages of %j', (plan) => {
  expect(exploreOrders(plan)).toBeGreaterThan(1000);
});

test.each(COPY_FAULT_NAMES)('catches %s', (fault) => {
  onTestFinished(plant(fault));
  expect(() => PLANS.map(([plan]) => exploreOrders(plan))).toThrow(/should be/);
});
