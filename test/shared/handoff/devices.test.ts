import { createWorld } from 'twinloop/game';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { GameLoop } from '../../../src/game-thread/core/loop/game-loop.js';
import { MEGABYTE, PAGE_BYTES } from '../../../src/shared/heap.js';
import { connectedPair, HandoffPair, Note, nextTask, track } from '../../fixtures/handoff-pair.js';

const { Memory } = WebAssembly;

/** Has the device refuse any larger reservation. */
function grantAtMost(megabytes) {
  const construct = (_, [descriptor]) => {
    if (descriptor.maximum * PAGE_BYTES > megabytes * MEGABYTE) throw new RangeError('Out of memory');
    return new Memory(descriptor);
  };
  vi.stubGlobal('WebAssembly', { Memory: new Proxy(Memory, { construct }) });
}

afterEach(() => vi.unstubAllGlobals());

test('starts with the heap that the device grants, unless a limit was asked for', () => {
  expect(createWorld().stats().heapLimitBytes).toBe(1024 * MEGABYTE);
  grantAtMost(300);
  expect(createWorld().stats().heapLimitBytes).toBe(256 * MEGABYTE);
  expect(() => createWorld({ heapLimit: 1024 })).toThrow('HEAP_FULL: this device refused to reserve a heap of 1024 MB');
});

test("keeps the game's heap within what the device grants the renderer's copy", () => {
  const [unlimited, limited] = [undefined, 64].map((heapLimit) => new HandoffPair({ transport: 'copy', heapLimit }));
  grantAtMost(32);
  expect(() => limited.connect()).toThrow('refused to reserve a heap of 64 MB');
  unlimited.connect();
  const { link } = unlimited.world.add(new Note());
  link.allocate(30 * MEGABYTE, 'an asset');
  unlimited.cycle();
  expect(() => link.allocate(3 * MEGABYTE, 'an asset')).toThrow('of the 32 MB heap');
  expect(unlimited.world.stats().heapLimitBytes).toBe(32 * MEGABYTE);
});

test('copies frames with no SharedArrayBuffer global', () => {
  vi.stubGlobal('SharedArrayBuffer', undefined);
  const pair = connectedPair({ transport: 'copy' });
  const note = pair.world.add(new Note());
  note.say('hello');
  pair.cycle();
  expect(pair.wordsOf(note)).toEqual(['hello']);
});

test('wakes both ends of shared memory with no Atomics.waitAsync, and stops looking once disposed', async () => {
  const { waitAsync } = Atomics;
  Atomics.waitAsync = undefined;
  onTestFinished(() => Object.assign(Atomics, { waitAsync }));
  const pair = new HandoffPair({ transport: 'shared' });
  const loop = new GameLoop(pair.engine, () => {});
  onTestFinished(() => loop.dispose());
  const connected = track(pair.connect(loop));
  await pair.ends.receiver.whenFresh();
  await nextTask();
  expect(connected.done).toBe(false);
  pair.frame();
  await expect.poll(() => connected.done, { interval: 2 }).toBe(true);
  const { sender, receiver } = pair.ends;
  const waits = [receiver.whenFresh(), sender.whenAcknowledgedPast(sender.acknowledged)];
  sender.dispose();
  receiver.dispose();
  await Promise.all(waits);
});
