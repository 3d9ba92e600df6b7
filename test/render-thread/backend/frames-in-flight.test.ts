import { afterEach, expect, test, vi } from 'vitest';
import { FramesInFlight } from '../../../src/render-thread/backend/frames-in-flight.js';

afterEach(() => vi.restoreAllMocks());

/** A driver that finishes its frames when told to, and a loop that is offered one every 100 ms. */
function setUp() {
  let [time, queued, finished] = [0, 0, 0];
  vi.spyOn(performance, 'now').mockImplementation(() => time);
  const gl = {
    UNSIGNALED: 'pending',
    fenceSync: () => ({ frame: queued }),
    getSyncParameter: ({ frame }) => (frame > finished ? 'pending' : 'done'),
    deleteSync() {},
    flush() {},
  };
  const frames = new FramesInFlight({ getContext: () => gl });
  return {
    finishAll: () => (finished = queued),
    offer(count) {
      const before = queued;
      for (let frame = 0; frame < count; frame++) {
        time += 100;
        if (frames.isFull()) continue;
        queued++;
        frames.add();
      }
      return queued - before;
    },
  };
}

test('lets three frames queue, and three more once the GPU has caught up', () => {
  const { offer, finishAll } = setUp();
  expect(offer(1)).toBe(1);
  finishAll();
  expect(offer(10)).toBe(3);
  finishAll();
  expect(offer(10)).toBe(3);
});

test('draws on for a driver that reports nothing, and limits frames again once it does', () => {
  const { offer, finishAll } = setUp();
  offer(25);
  expect(offer(10)).toBe(10);
  finishAll();
  expect(offer(10)).toBe(3);
});
